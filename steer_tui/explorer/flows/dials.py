"""Flows that put dials on the panel."""

from functools import cache

from engine import Recommender, SteerError
from steer_tui.explorer.dialogs import MOST_CHOICES, Choice, Source, among
from steer_tui.explorer.flows.questions import confirm_overwrite, pick, pick_titles, prompt, slowly
from steer_tui.explorer.host import Host
from steer_tui.session.dial_commands import AddDial, NewDial, Watch
from steer_tui.session.state import MAIN_VIEW
from steer_tui.session.view_commands import Show
from steer_tui.wording import bare_title

TITLES_BESIDE = 3  # a tag in the picker, to show what it means here


async def add_dial(host: Host) -> None:
    names = [name for name in await _dial_names(host) if name not in host.scene.dials]
    note = f"Pick one of {len(names):,} tags, or type a word of your own."
    name = await pick(host, "Add a dial", note, _search(host, names), slow=True)
    if host.do(AddDial(name)) and "remove-dial" not in host.actions():
        host.do(Show(MAIN_VIEW))  # where it can be seen


async def watch(host: Host) -> None:
    names = list(dict.fromkeys([host.state.dial, *host.scene.dials, *await _dial_names(host)]))
    note = f"Its score stands beside every title, in place of {host.state.watched}."
    host.do(Watch(await pick(host, "Watch a tag", note, _search(host, names), slow=True)))


async def new_dial(host: Host) -> None:
    note = "What shall it be called? “rainy sunday”, say."
    name = await prompt(
        host, "A dial from examples (1 of 3)", note, host.model.library.dials.checked_name
    )
    if there := host.workspace.dials.on_disk(name):
        await confirm_overwrite(host, f"a dial “{name}”")
    note = "Pick a few. Four or more on each side earn it a grade."
    like = await pick_titles(
        host, f"Titles that are “{name}” (2 of 3)", note, several=True, modelled=True
    )
    unlike = await pick_titles(
        host, f"Titles that are not “{name}” (3 of 3)", note, several=True, modelled=True
    )
    if (now := host.workspace.dials.on_disk(name)) and now != there:
        await confirm_overwrite(host, f"a dial “{name}”")
    host.do(NewDial(name, tuple(like), tuple(unlike), now))


async def keep_words(host: Host) -> None:
    phrase, own = host.state.dial, host.workspace.dials
    if not host.workspace.dial_info(host.state.query, phrase).from_words or phrase in own.listed:
        remedy = "This saves a dial that was made from words that are no tag."
        raise SteerError(f"“{phrase}” needs no saving.", remedy)
    note = "Under this name it will be on the panel whenever this data is opened."
    name = await prompt(host, "Save the dial", note, host.model.library.dials.checked_name, phrase)
    if there := own.on_disk(name):
        await confirm_overwrite(host, f"a dial “{name}”")
    host.do(NewDial(name, (), (), there, phrase))


async def _dial_names(host: Host) -> list[str]:
    """The person's own first. Tags that mean much the same are there once."""
    host.session.refresh()
    model, own = host.model, [dial.name for dial in host.state.query.own_dials]
    return list(dict.fromkeys([*own, *await slowly(host, lambda: model.offered_tags)]))


def _search(host: Host, names: list[str]) -> Source:
    """Finds tags by name, and then words of the vocabulary, the typed one among them."""
    model, workspace, query = host.model, host.workspace, host.state.query
    listed = among([Choice(name, name) for name in names])

    @cache
    def choice(name: str) -> Choice:
        dial = workspace.dial(query, name)
        most, _ = model.dial_ends(dial, TITLES_BESIDE)
        own = [] if isinstance(dial, str) else ["your own"]
        return Choice(name, name, " · ".join([*own, *(bare_title(t.title) for t in most)]))

    def search(text: str) -> list[Choice]:
        text = text.lower()
        found = [tag.value for tag in listed(text)[:MOST_CHOICES]]
        if text and text not in found:
            words = [word for word in (text, *model.suggest(text)) if _is_dial(model, word)]
            found = [*words[:1], *found, *words] if text in words else [*found, *words]
        # With nothing found, the dial's own error says what is near, or what to install.
        return list(map(choice, dict.fromkeys(found or [text] * bool(text))))

    return search


def _is_dial(model: Recommender, word: str) -> bool:
    try:
        model.dial(word)
    except SteerError:
        return False
    return True
