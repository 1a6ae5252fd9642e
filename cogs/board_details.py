"""The "Details" button under a board."""

from brierpatch.charts.history import history_chart
from cogs.kit.host import Interaction, context_of
from cogs.kit.replies import defer, show
from cogs.layouts import board
from cogs.layouts.board_details import details_page
from services import board_details


@board.DETAILS.handler
async def _details(interaction: Interaction, choice: str) -> None:
    app, actor = context_of(interaction)
    await defer(interaction)
    details, chart = await board_details.details(app, actor, board.unpacked(choice)), None
    if details.history:
        drawn = (details.history, details.names, details.rules.score)
        chart = await app.workshop.draw(history_chart, *drawn)
    await show(interaction, details_page(details, chart))
