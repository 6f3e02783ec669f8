"""From a group's hand-in to one for each member."""

from collections import Counter, defaultdict
from dataclasses import replace

from linlab.grading.intake.people import Person, identify, key, names_agree, spellings
from linlab.grading.intake.platforms import HandIn
from linlab.grading.intake.worksheet import PARTICIPANT

NO_WORKSHEET = (
    "Moodle's folders do not say whether they are a student's or a group's. "
    "If groups handed in, give the grading worksheet as `sheet`, so that each member gets the mark."
)
NO_SUCH_GROUP = (
    "The members of {} are not known, so nobody was given that mark. "
    "Download the hand-ins and the worksheet again, or make the folder's name that of the group."
)
NO_MEMBERS = (
    "Canvas names only one member of {}, and will pass that member's mark on to the others, who are listed "
    "as missing here. To list them rightly, give a roster with each student's group under `group`."
)


def shared_out(
    platform: str, hand_ins: list[HandIn], roster: list[Person], on_sheet: list[Person]
) -> tuple[list[HandIn], list[str]]:
    """The hand-ins with each group's repeated for its members, and what to tell the teacher."""
    if platform not in {"Canvas", "Moodle"} or any(hand_in.group for hand_in in hand_ins):
        return hand_ins, []
    exported = [p for p in on_sheet if p.platform == platform] or [
        p for p in roster if p.platform == platform
    ]
    by_id = {person.platform_id: person for person in exported}
    if platform == "Canvas":
        return _canvas(hand_ins, _Groups(roster, hand_ins), by_id, roster)
    return _moodle(hand_ins, _Groups(exported or roster, hand_ins), by_id)


def is_blind(hand_ins: list[HandIn]) -> bool:
    """Canvas leaves the names out, and Moodle calls everybody by one word."""
    names = {hand_in.name.rpartition("-")[2] for hand_in in hand_ins}
    return len(names) == 1 and (len(hand_ins) > 1 or names == {""} or bool(PARTICIPANT.fullmatch(min(names))))


class _Groups:
    """The groups of a list, by their letters and digits, which is what a file's name keeps of them."""

    def __init__(self, people: list[Person], hand_ins: list[HandIn]) -> None:
        self.personal_names = {name for person in people for name in spellings(person.name)}
        self.claims = Counter(key(hand_in.name) for hand_in in hand_ins)
        self.alike: dict[str, dict[str, list[Person]]] = defaultdict(lambda: defaultdict(list))
        for person in people:
            for group in filter(key, person.groups):
                self.alike[key(group)][group].append(person)

    def is_person(self, name: str) -> bool:
        return not self.personal_names.isdisjoint(spellings(name))

    def for_members(self, hand_in: HandIn) -> list[HandIn]:
        """Empty unless the name fits one group, and no other hand-in bears it."""
        groups = self.alike.get(key(hand_in.name), {})
        if len(groups) != 1 or self.claims[key(hand_in.name)] > 1:
            return []
        [(group, members)] = groups.items()
        return [
            replace(hand_in, student=who.platform_id or who.id, name=who.name, group=group, owner=who)
            for who in members
        ]

    def without_prefix(self, hand_in: HandIn) -> HandIn:
        """Older Moodle gives each member a copy, named `<group>-<name>`."""
        name = hand_in.name
        ends = [i for i, char in enumerate(name) if char == "-" and key(name[:i]) in self.alike]
        if not ends or self.is_person(name):
            return hand_in
        return replace(hand_in, group=name[: ends[-1]], name=name[ends[-1] + 1 :])


def _moodle(
    hand_ins: list[HandIn], groups: _Groups, by_id: dict[str, Person]
) -> tuple[list[HandIn], list[str]]:
    """The numbers are all participants' or all groups', and only the names beside them show which."""
    if by_id:
        personal = sum(_may_be_own(hand_in, by_id.get(hand_in.student)) for hand_in in hand_ins)
    else:
        personal = sum(groups.is_person(groups.without_prefix(hand_in).name) for hand_in in hand_ins)
    named_as_groups = any(key(hand_in.name) in groups.alike for hand_in in hand_ins)
    if 2 * personal > len(hand_ins) or (is_blind(hand_ins) and not named_as_groups):
        return [groups.without_prefix(hand_in) for hand_in in hand_ins], []
    if not by_id and not named_as_groups:
        return hand_ins, [NO_WORKSHEET]
    shares, unknown = [], []
    for hand_in in hand_ins:
        if not (members := groups.for_members(hand_in)):
            unknown.append(hand_in.name)
        label = f"{hand_in.name}_{hand_in.student}"  # the number alone may be a participant's too
        shares += members or [replace(hand_in, student=label, group=hand_in.name, owner=Person())]
    return shares, [NO_SUCH_GROUP.format(", ".join(unknown))] if unknown else []


def _may_be_own(hand_in: HandIn, person: Person | None) -> bool:
    """A worksheet with neither names nor groups is for blind marking of individuals."""
    return person is not None and (
        names_agree(hand_in.name, person.name) or not (person.name or person.groups)
    )


def _canvas(
    hand_ins: list[HandIn], groups: _Groups, by_id: dict[str, Person], roster: list[Person]
) -> tuple[list[HandIn], list[str]]:
    """A group's files bear the group's name and the id of one member."""
    senders = [by_id.get(hand_in.student, Person()) for hand_in in hand_ins]
    places = identify(senders, roster)
    shares, unknown = [], []
    for i, (hand_in, sender) in enumerate(zip(hand_ins, senders, strict=True)):
        own = names_agree(hand_in.name, sender.name) if sender.name else groups.is_person(hand_in.name)
        members = [] if own else groups.for_members(hand_in)
        if members and (i not in places or roster[places[i]] in [member.owner for member in members]):
            shares += members
        elif hand_in.name and sender.name and not own:
            unknown.append(hand_in.name)
            shares.append(replace(hand_in, group=hand_in.name))
        else:
            shares.append(hand_in)
    return shares, [NO_MEMBERS.format(", ".join(unknown))] if unknown else []
