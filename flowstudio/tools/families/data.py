"""Tools that only shape values."""

from pydantic import ConfigDict, RootModel

from flowstudio.language.catalog import ToolSignature
from flowstudio.language.form_schema import schema_of
from flowstudio.language.values import Json
from flowstudio.tools.declaration import Tool


class Values(RootModel[Json]):
    """Give each value a name."""

    model_config = ConfigDict(title="Values")


TOOLS = [
    Tool(
        ToolSignature(
            name="data.set",
            title="Set values",
            description="Keeps values under names that you choose, for later steps to use.",
            input_schema=schema_of(Values),
            output_schema=None,
            pure=lambda values: values,
            repeatable=lambda _values: True,
        )
    )
]
