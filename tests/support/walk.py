"""A walk through the bot: run commands, then press every button, menu and form that turns up."""

import re
from collections import Counter
from dataclasses import dataclass, field

import discord
from simcord.actors import _dispatch_actor_interaction
from simcord.backend import serializers

from tests.support.commands import all_commands, required_options
from tests.support.world import controls

# These use up a preview or a suggestion, so whatever else is on their message goes first.
FINAL = (
    *("pick", "judge", "edit", "ask", "ask_list", "import", "end", "ask_suggestion"),
    *("decline_form", "cancel", "erase"),
)
_ONCE_EACH = {"forecast": 2, "quiz": 3}  # How much of an id tells one press from another.
_MOST_PRESSES = {"quiz": 10, "record_open": 12, "mine": 8}


@dataclass
class Press:
    """A button, a pick from a menu (`value`) or a filled form (`boxes`)."""

    custom_id: str
    message: object = None
    value: str | None = None
    boxes: dict | None = None

    @property
    def route(self):
        return self.custom_id.partition(":")[0]

    async def by(self, person):
        """Send it as this person, whether or not Discord would have shown it to them."""
        kind, data = discord.InteractionType.component, {"component_type": 2}
        if self.value is not None:
            data = {"component_type": 3, "values": [self.value]}
        if self.boxes is not None:
            filled = [{"type": 4, "custom_id": key, "value": v} for key, v in self.boxes.items()]
            kind = discord.InteractionType.modal_submit
            data = {"components": [{"type": 18, "component": box} for box in filled]}
        source, backend = {}, person.actor._env.backend
        if self.message is not None:
            stored = backend.get_message(self.message.channel_id, self.message.id)
            payload = dict(serializers.message_payload(backend, stored))
            source = {"extra": {"message": payload}, "source_message_id": stored.id}
        data["custom_id"] = self.custom_id
        return await _dispatch_actor_interaction(
            person.actor, kind.value, person.channel, data, **source
        )


@dataclass
class Walk:
    """One person's walk. Routes in `avoid` are noted in `found`, but never pressed."""

    world: object
    person: object
    typing: dict
    avoid: set = field(default_factory=set)
    found: list = field(default_factory=list)
    commands: set = field(default_factory=set)
    pressed: Counter = field(default_factory=Counter)
    _known: set = field(default_factory=set)

    async def run(self, name, /, **options):
        """Run a command, with plausible values for what is not given, and follow its answer."""
        self.commands.add(name)
        required = required_options(self.world, all_commands(self.world)[name])
        await self.follow(await self.person.run(name, **required | options))

    async def type_everywhere(self, *typed, **filled):
        """Type into every option that makes suggestions."""
        asked = set()
        for name, command in all_commands(self.world).items():
            given = {key: value for key, value in filled.items() if command.get_parameter(key)}
            for option, parameter in command._params.items():
                if parameter.autocomplete and parameter.autocomplete not in asked:
                    asked.add(parameter.autocomplete)
                    others = {key: value for key, value in given.items() if key != option}
                    for text in typed:
                        await self.person.suggestions(name, option, text, **others)

    async def follow(self, reply):
        """Press whatever is new on a message or an answer, and on all that it leads to."""
        waiting = self._new_in(reply)
        while waiting:
            waiting.sort(key=lambda one: FINAL.index(one.route) if one.route in FINAL else -1)
            press = waiting.pop(0)
            is_spent = self.pressed[press.route] >= _MOST_PRESSES.get(press.route, 4)
            if press.route not in self.avoid and not is_spent:
                self.pressed[press.route] += 1
                waiting += self._new_in(await press.by(self.person))

    def _new_in(self, reply):
        new = []
        for press in self._presses_in(reply):
            parts = press.custom_id.split(":")[: _ONCE_EACH.get(press.route)]
            if (key := (*parts, press.value)) not in self._known:
                self._known.add(key)
                new.append(press)
        self.found += new
        return new

    def _presses_in(self, reply):
        if form := getattr(reply, "modal", None):
            boxes = [row["component"] for row in form["components"]]
            typed = {
                box["custom_id"]: box.get("value") or self.typing.get(box["custom_id"], "")
                for box in boxes
            }
            return [Press(form["custom_id"], boxes=typed)]
        message = getattr(reply, "response", reply)
        on = None if isinstance(message, discord.Message) else message
        return [
            Press(control["custom_id"], on, option and option["value"])
            for control in (controls(message) if message else [])
            for option in control.get("options", [None])
        ]


def masked(text):
    """Without what is random: the marks of posts, and the ids of drafts."""
    return re.sub(r"\d{11,}|\b[0-9a-f]{8}\b", "…", text)
