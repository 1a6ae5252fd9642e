from benchmarks.faults import run


async def test_kill_9_loses_no_forecast_and_doubles_no_post(tmp_path):
    found = await run(tmp_path, kills=3, aimed=1, seed=1)
    assert (found["kills at random"], found["kills just after a post"]) == (3, 1)
    for busy in ("forecasts acknowledged", "owed: card", "owed: locks", "owed: edition"):
        assert found[busy], found
    harms = (
        "forecasts lost",
        "forecasts stored though refused",
        "posts lost",
        "posts doubled",
        "failed integrity checks",
        "errors logged",
    )
    assert {harm: dict(found)[harm] for harm in harms} == dict.fromkeys(harms, 0)
