from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "flowstudio.tables"

    def ready(self) -> None:
        from flowstudio.audit.erasure import erasers, remains_finders
        from flowstudio.audit.verification import verifiers
        from flowstudio.connections import rule_book
        from flowstudio.files.access import grants
        from flowstudio.flows.bundles import table_stores
        from flowstudio.flows.catalog import publish_checks, workspace_checks
        from flowstudio.flows.dry_runs import rehearsals
        from flowstudio.language.tables import ROW_TOOLS
        from flowstudio.runs import handlers
        from flowstudio.runs.forms import form_table_sources
        from flowstudio.runs.worker.periodic_tasks import register_periodic_task
        from flowstudio.tables import access, definitions, erasure, flow_use, holds, imports, live, rules
        from flowstudio.tables.bundles import BundledTables
        from flowstudio.tables.form_tables import TablesForForm
        from flowstudio.tables.rehearsal import rehearsal_for
        from flowstudio.tables.verification import verify_rows
        from flowstudio.tools.registry import table_sources

        table_sources.append(definitions.definitions_of)
        rule_book.sources.append(rules.ruled_tables)
        form_table_sources.append(TablesForForm)
        table_stores.append(BundledTables())
        rehearsals.append(rehearsal_for)
        workspace_checks.append(flow_use.refused_to_author)
        publish_checks.append(flow_use.refused_to_saver)
        handlers.transactional_tools.update(dict.fromkeys(ROW_TOOLS, live.perform))
        handlers.on_ending.append(holds.settle)
        handlers.on_retry.append(holds.take_again)
        handlers.on_release.append(holds.release)
        grants.append(access.may_open_as_part_of_a_row)
        erasers.append(erasure.erase_run_history)
        remains_finders.append(erasure.values_left)
        verifiers["changes of rows"] = verify_rows
        register_periodic_task(imports.advance_imports, every_seconds=0.5)
