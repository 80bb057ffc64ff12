from channels.layers import InMemoryChannelLayer


class LocalLayer(InMemoryChannelLayer):
    def _clean_expired(self) -> None:
        """Channels would walk every group for every push. Nothing lingers here: the hub leaves its groups."""
