"""What a flow can do: the registry, and a module for each family of tools."""
