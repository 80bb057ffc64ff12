"""The fault harness: mixed runs on real processes that are killed, frozen and starved of disk."""
