"""The main job, beside other products that can do it."""
