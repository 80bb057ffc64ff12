"""How people get in: logins, invitations, password resets, second factors and outside sign-on."""
