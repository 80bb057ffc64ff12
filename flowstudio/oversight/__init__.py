"""What admins and auditors do across runs: the audit log, the dashboard, reports, retention and erasure."""
