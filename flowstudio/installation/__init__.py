"""What all the processes of one installation must agree on."""
