"""What admins and auditors do across runs: the dashboard, reports, retention and erasure."""
