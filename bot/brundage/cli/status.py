"""`status`."""

from typing import Annotated

import typer

from brundage.cli.invocation import JsonFlag, invocation

app = typer.Typer()


@app.command(epilog="Example: brundage status --check")
def status(
    ctx: typer.Context,
    as_json: JsonFlag = False,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if there is trouble.")] = False,
    alert: Annotated[
        bool, typer.Option("--alert", help="Send any alerts that are due, as the service does.")
    ] = False,
    test_alert: Annotated[
        bool, typer.Option("--test-alert", help="Send a test to each of alerts.urls.")
    ] = False,
) -> None:
    """Say how the bot is, what happened last and what is next."""
    from zoneinfo import ZoneInfo

    from brundage.cli.output.status import describe
    from brundage.service.alerts import send_alerts, send_test_alert
    from brundage.service.notify import recipients
    from brundage.service.status.collect import status_report

    with invocation(ctx).open(as_json) as context:
        report, settings = status_report(context), context.settings
        print(
            report.as_json() if as_json else describe(report, ZoneInfo(settings.service.timezone))
        )
        if test_alert:
            send_test_alert(context)
        reached_all = not alert or send_alerts(
            context, lambda: status_report(context).troubles, recipients(settings.alerts.urls)
        )
    if not reached_all or (check and report.troubles):
        raise typer.Exit(1)
