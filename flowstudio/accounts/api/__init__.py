"""The endpoints for invitations, passwords, second factors and sign-on."""
