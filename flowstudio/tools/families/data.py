"""Tools that only shape values."""

from pydantic import ConfigDict, Field, RootModel

from flowstudio.language.catalog import CHANGE_VALUE, ToolSignature
from flowstudio.language.form_schema import schema_of
from flowstudio.language.values import Json
from flowstudio.tools.declaration import Tool, ToolData
from flowstudio.tools.pure import pure_tool


class Values(RootModel[Json]):
    """Give each value a name."""

    model_config = ConfigDict(title="Values")


class Change(ToolData):
    value: Json = Field(
        title="New value", description="It must be of the same kind as the value that it replaces."
    )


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
    ),
    pure_tool(
        name=CHANGE_VALUE,
        title="Change a value",
        description="Puts an answer or a result in the place of an existing value, for all later steps.",
        takes=Change,
        gives={},
        work=lambda change: change.value,
        gives_type_of="value",
    ),
]
