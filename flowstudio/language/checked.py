"""A flow that the checker has passed. The interpreter accepts nothing else."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from flowstudio.language import codec
from flowstudio.language.agents import Agent, Team
from flowstudio.language.catalog import Catalog, ToolSignature
from flowstudio.language.flow import Flow
from flowstudio.language.paths import Path
from flowstudio.language.steps import Step, ToolStep

if TYPE_CHECKING:
    from flowstudio.language.checker.call_graph import Labels

_MAY_BE_THE_NUMBER = re.compile(r"\$run(?!\.(?:id|url|started))")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CheckedFlow:
    """Only `language.checker` makes these."""

    definition: Flow
    steps: Mapping[str, Step]  # by name, those in bodies too
    # The amounts that a step's text or `reads` show to a person, by step name; under None, the title's.
    # A step that asks a model also has those inside the groups and lists that it reads.
    currencies: Mapping[str | None, Mapping[Path, str]]
    called: Mapping[str, CheckedFlow]  # every flow that a run can reach, by id
    tools: Mapping[str, ToolSignature]
    agents: Mapping[str, Agent]
    teams: Mapping[str, Team]

    @cached_property
    def reads_number(self) -> bool:
        """False only if no step can read `$run.number`."""
        flows = (flow.definition.model_dump(exclude_unset=True) for flow in (self, *self.called.values()))
        return any(_MAY_BE_THE_NUMBER.search(codec.dumps(flow)) for flow in flows)

    @cached_property
    def tools_used(self) -> frozenset[str]:
        """By its steps, by those of the flows that it calls, and by its agents."""
        steps = (step for flow in (self, *self.called.values()) for step in flow.steps.values())
        given = (name for agent in self.agents.values() for name in agent.tools or ())
        return frozenset((*(step.tool for step in steps if isinstance(step, ToolStep)), *given))

    @cached_property
    def labels(self) -> Labels:
        from flowstudio.language.checker.call_graph import Labels  # the checker imports this module

        flows = {
            flow_id: flow.definition.model_dump(by_alias=True, exclude_unset=True)
            for flow_id, flow in [*self.called.items(), ("", self)]
        }
        return Labels(flows[""], Catalog(tools=self.tools, flows=flows))
