"""The optional rule that a second person approves each publish, of a flow, an agent or a team alike."""
