from importlib import resources

import pytest

from brierpatch.errors import Refusal
from config.settings import Settings, read_settings


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("DISCORD_TOKEN", "BRIERPATCH_DATABASE", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "saved",
    [
        "DISCORD_TOKEN=abc.d-e_f",
        "\ufeffDISCORD_TOKEN=abc.d-e_f\r\n",
        'OTHER=1\nexport DISCORD_TOKEN = "abc.d-e_f" # mine\n',
        "DISCORD_TOKEN=Bot abc.d-e_f ",
    ],
)
def test_a_token_as_people_save_it(env_file, saved):
    env_file.write_bytes(saved.encode())
    assert read_settings().token() == "abc.d-e_f"
    assert "abc" not in repr(read_settings())


def test_the_environment_wins_unless_it_is_empty(env_file, monkeypatch, tmp_path):
    env_file.write_text("DISCORD_TOKEN=file\nBRIERPATCH_DATABASE=~/cup.db")
    monkeypatch.setenv("DISCORD_TOKEN", "environment")
    monkeypatch.setenv("BRIERPATCH_DATABASE", "")
    assert read_settings().token() == "environment"
    assert read_settings().database == tmp_path / "cup.db"


def test_the_example_names_every_setting_and_gives_the_defaults(env_file, tmp_path):
    example = resources.files("config").joinpath("example.env").read_text()
    assert all(f"\n{name.upper()}=" in example for name in Settings.model_fields)
    env_file.write_text(example)
    assert read_settings().database.is_relative_to(tmp_path)
    assert read_settings().database.parts[-2:] == ("brierpatch", "brierpatch.sqlite3")
    with pytest.raises(Refusal, match="DISCORD_TOKEN is not set"):
        read_settings().token()


@pytest.mark.parametrize("token", ["secret one", "secret\nHeader: x", "secret…"])
def test_a_malformed_token_is_refused_and_not_shown(monkeypatch, token):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    with pytest.raises(Refusal, match="characters that no token has") as refusal:
        read_settings().token()
    assert "secret" not in str(refusal.value)


def test_a_file_in_another_encoding_is_named(env_file):
    env_file.write_text("DISCORD_TOKEN=abc", encoding="utf-16")
    with pytest.raises(Refusal, match="not UTF-8"):
        read_settings()
