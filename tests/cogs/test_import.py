"""`/tournament import`, and what an imported tournament does to the other commands."""

from pathlib import Path

from tests.support.world import labels, text

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return name, (EXAMPLES / name).read_bytes()


async def test_a_form_is_previewed_and_imported_across_a_restart(world):
    posts = len(world.posts())
    files = {"file": example("form.csv"), "outcomes": example("outcomes.csv")}
    preview = await world.mod.run("tournament import", **files, name="Spring")
    assert "Read 11 forecasts by 3 people on 4 questions" in text(preview)
    assert "`1` Heron · **0.1650** · 4/4" in text(preview)
    assert world.query("SELECT count(*) FROM forecasts") == [(0,)]

    await world.restart()
    done = await world.mod.press(preview, "Confirm")
    assert labels(done) == ["See the standings"]
    assert "Heron · **0.165** · 4/4" in text(await world.mod.press(done, "See the standings"))
    assert "imported" in text(await world.mod.run("tournament list"))
    await world.skip(8 * 86_400)
    assert len(world.posts()) == posts
