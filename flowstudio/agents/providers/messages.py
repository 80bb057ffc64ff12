from flowstudio.engine.messages import *  # noqa: F403
