"""Tables: what a business knows between requests, and the tools with which flows use it."""
