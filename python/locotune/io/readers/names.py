"""What a column holds, going by the names that loggers usually give it."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from locotune.motion.schema import JOINTS


def _table(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


_DEVICES = _table(
    head="head hmd headset camera cam centereye centreeye viewer view h",
    left="left l lh lc",
    right="right rh rc",
)
_QUANTITIES = _table(
    position="position positions pos posn location loc translation trans p t",
    rotation="rotation rotations rot orientation orient ori quaternion quat euler angle angles ang "
    "q r o e",
)
_ANGLES = {"pitch": "p", "yaw": "y", "roll": "r"}
_COMPONENTS = _table(x="x i", y="y j", z="z k", w="w")
_UNITS = _table(
    m="m meter meters metre metres",
    cm="cm centimeters centimetres",
    mm="mm millimeters millimetres",
    s="s sec secs second seconds",
    ms="ms msec msecs millis millisec millisecond milliseconds",
    us="us usec usecs microsec micros microsecond microseconds",
    ns="ns nsec nsecs nanosec nanosecs nanos nanosecond nanoseconds",
    ticks="ticks",
    deg="deg degree degrees",
    rad="rad radian radians",
) | {"inch": "in", "inches": "in"}
_KINDS = _table(
    time="time times timestamp timestamps stamp ts date datetime elapsed clock utc epoch zeit",
    frame="frame frames framecount index idx sample counter step tick",
    tracked="tracked tracking valid validity visible active connected confidence detected",
    lost="lost untracked invalid occluded missing emulated",
    thumbstick="thumbstick joystick stick",
    button="button buttons btn pressed press click down",
    aim="aim pointer ray",
)
_BUTTONS = _table(
    primary="primary a x",
    secondary="secondary b y",
    menu="menu",
    thumbstick="thumbstick joystick stick",
    trigger="trigger",
    squeeze="squeeze grip",
)
_FINGERS = _table(thumb="thumb", index="index", middle="middle", ring="ring", little="little pinky")
_BONES = _table(
    metacarpal="metacarpal",
    proximal="proximal knuckle",
    intermediate="intermediate middle",
    distal="distal",
    tip="tip",
)
_HANDS = {"hand", "controller", "ctrl", "touch", "grip", "wrist", "palm", "saber"}
_FILLERS = _HANDS | set(
    _table(
        _="anchor pose world global local transform tracker device xr vr ovr main player raw value "
        "is joint finger phalanx axis coord game unix system state status number radius unity data "
        "user input motion not"
    )
)
_OTHER_THINGS = set(
    _table(
        _="velocity vel v acceleration accel acc angular speed gyro force torque gaze eye eyes "
        "pupil forward fwd up direction dir scale foot feet ankle knee hip leg toe elbow shoulder "
        "arm forearm delta dt duration error std offset trackpad touchpad touched reaction fps"
    )
)
_KNOWN = {*_DEVICES, *_QUANTITIES, *_ANGLES, *_COMPONENTS, *_UNITS, *_KINDS, *_BUTTONS, *_FINGERS}
_KNOWN |= {"pyr", *_BONES, *_FILLERS, *_OTHER_THINGS}
_INNER = {
    word for word in _KNOWN if len(word) > 1 or word in "ehlopqrtvxyzw"
}  # may lack a boundary
_LONGEST_NAME = 120

CLOCKS = ("time", "interval", "frame")


class Role(NamedTuple):
    kind: str  # such as "time", "position", "aim_rotation", "tracked" or "button_primary"
    device: str = ""  # or "hand" for one with no side
    part: str = ""  # a component; none for a cell that holds the whole vector
    joint: str = ""
    unit: str = ""
    flavour: tuple[str, ...] = ()  # words that tell it from a like column, such as "local"

    @property
    def unknown(self) -> set[str]:
        return set(self.flavour) - _KNOWN


@functools.lru_cache(maxsize=1 << 14)
def _split(letters: str) -> tuple[str, ...] | None:
    """The fewest known words that spell these letters, so that their case does not matter."""
    if not letters:
        return ()
    ways = [
        (letters[:end], *rest)
        for end in range(min(len(letters), 16), 0, -1)
        if letters[:end] in _INNER
        and (rest := _split(letters[end:])) is not None
        # Without this, letters spell plain words: "tool" would be the left hand.
        and (letters[:end] not in ("e", "o", "v") or rest[:1] in (("x",), ("y",), ("z",), ("w",)))
    ]
    return min(ways, key=len, default=None)


def words_of(name: str) -> list[str]:
    name = re.sub("[\u00b5\u03bc]", "u", name[:_LONGEST_NAME]).replace("°", " deg")
    name = re.sub(r"(?i)(cent(?:er|re))[\W_]*eye", r"\1eye", name)
    name = re.sub(r"(?i)camera\s*\(eye\)", "camera", name)  # SteamVR's head
    name = re.sub(r"(?i)[(\[]in[)\]]", " inches ", name)
    words: list[str] = []
    for chunk in re.findall(r"[^\W\d_]+|\d+", name):
        pieces = [chunk]
        if not _split(chunk.lower()):
            pieces = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", chunk).split()
        for piece in map(str.lower, pieces):
            found = None if _split(piece) else re.search("head|left|right|hmd|time", piece)
            if found and (rest := _split(piece[found.start() :])):
                words += [piece[: found.start()], *rest]
            else:
                words += _split(piece) or [piece]
    if words[-1:] == ["xr"] and _QUANTITIES.keys() & words and not _COMPONENTS.keys() & words:
        words[-1:] = ["x", "r"]  # PosXR
    return words


def device_of(label: str) -> tuple[str, int]:
    """The device that a label or a file's name speaks of, and how many other words it has."""
    words = ["right" if word == "r" else word for word in words_of(label)]
    devices = {_DEVICES[word] for word in words if word in _DEVICES}
    if len(devices) != 1 or (_OTHER_THINGS | _FINGERS.keys()) & set(words):
        return "", 0
    return devices.pop(), sum(word not in _KNOWN for word in words)


def _take(words: list[str], table: dict[str, str]) -> str:
    """Remove the last word that the table knows, and return its meaning."""
    for index in reversed(range(len(words))):
        if words[index] in table:
            return table[words.pop(index)]
    return ""


def _take_device(words: list[str], r_is_side: bool) -> str:
    if device := _take(words, {k: v for k, v in _DEVICES.items() if len(k) > 1}):
        return device
    if device := _take(words, _DEVICES):
        return device
    # A lone "r" is the right hand in "r_pos_x", or beside "lx"; otherwise it is a rotation.
    others = set(words[1:]) & {*_QUANTITIES, *_HANDS, *_ANGLES, "trigger", "tracked"}
    if "r" in words and (r_is_side or (words[0] == "r" and others)):
        words.remove("r")
        return "right"
    return "hand" if _HANDS & set(words) else ""


def _take_joint(words: list[str], has_fingers: bool) -> str:
    for index, word in enumerate(words):
        if word in _FINGERS and (bones := [w for w in words[index + 1 :] if w in _BONES]):
            del words[index]
            words.remove(bones[0])
            return f"{_FINGERS[word]}_{_BONES[bones[0]]}"
    return _take(words, {"wrist": "wrist", "palm": "palm"}) if has_fingers else ""


def _control(words: list[str], has_index_trigger: bool) -> tuple[str, str]:
    kinds = {_KINDS.get(word) for word in words}
    if has_index_trigger and "trigger" in words and "index" not in words:
        words = ["squeeze" if word == "trigger" else word for word in words]  # Meta's HandTrigger
    if "button" in kinds or {"primary", "secondary", "menu"} & set(words[-1:]):
        name = _take(list(words), _BUTTONS)
        return (f"button_{name}" if name else "button_bits" * ("touch" in words)), ""
    if "thumbstick" in kinds:
        part = _take(list(words), _COMPONENTS)
        return "thumbstick" * (part in ("x", "y")), part
    if set(words) & {*_COMPONENTS, *_QUANTITIES, *_ANGLES} or kinds & {"tracked", "lost"}:
        return "", ""
    return _take(list(words), {"trigger": "trigger", "squeeze": "squeeze", "grip": "squeeze"}), ""


def _up_to_r(words: list[str]) -> tuple[str, ...]:
    return tuple(words[: words.index("r") + 1]) if "r" in words else ()


def _role(words: list[str], r_is_side: bool, traits: set[str]) -> Role | None:
    if others := _OTHER_THINGS.intersection(words):
        is_interval = others == {"dt"} or (others == {"delta"} and "time" in words)
        return Role("interval", unit=_take(list(words), _UNITS)) if is_interval else None
    words = list(words)
    unit, joint = _take(words, _UNITS), _take_joint(words, "fingers" in traits)
    device = _take_device(words, r_is_side)
    kinds = {_KINDS[word] for word in words if word in _KINDS}
    is_plain = not set(words) - _KNOWN
    if (joint and joint not in JOINTS) or (not joint and set(words) & _FINGERS.keys() - {"index"}):
        return None
    if (
        "time" in kinds
        or words == ["t"]
        or (not words and unit in ("s", "ms", "us", "ns", "ticks"))
    ):
        return Role("time", unit=unit)
    control, part = _control(words, "index trigger" in traits)
    if control or kinds & {"button", "thumbstick"}:
        return Role(control, device, part) if control and is_plain else None
    prefix = "joint_" if joint else "aim_" if "aim" in kinds else ""
    has_component = bool(set(words) & _COMPONENTS.keys())
    if (flag := kinds & {"tracked", "lost"}) and not has_component:
        kind = min(flag if "not" not in words else {"tracked", "lost"} - {min(flag)})
        return Role(prefix + kind, device, joint=joint) if is_plain else None
    if joint and "radius" in words:
        return Role("joint_radius", device, joint=joint)

    angle, is_imaginary = _take(words, _ANGLES), bool({"i", "j", "k"} & set(words))
    part = (
        angle
        or _take(words, _COMPONENTS)
        or _take(words, {d: d for d in "01234"} if not joint else {})
    )
    quantities = {_QUANTITIES[word] for word in words if word in _QUANTITIES}
    if angle or "rotation" in quantities or part == "w" or is_imaginary or unit in ("deg", "rad"):
        kind = "rotation"
    elif quantities or joint or part in ("x", "y", "z") or (device and not part and is_plain):
        kind = "position"
    else:
        return Role("frame") if "frame" in kinds and not device else None
    flavour = (*words, "pyr") if angle else tuple(words)
    return Role(prefix + kind, device, part, joint, unit, flavour)


def roles_of(names: Sequence[str]) -> list[Role | None]:
    """A name is read among its neighbours: "rx" is the right hand's x only beside "lx"."""
    words = [words_of(name) for name in names]
    traits = {"fingers" for own in words if _take_joint(list(own), False)}
    traits |= {"index trigger" for own in words if {"index", "trigger"} <= set(own)}
    everyone = set(map(tuple, words))
    # In "HandR_pos_x" another word is the quantity, so "HandR_x" is the right hand's too.
    sides = {
        start
        for own in words
        if (start := _up_to_r(own)) and {*_QUANTITIES, *_ANGLES} & set(own[len(start) :])
    }

    def r_is_side(own: list[str]) -> bool:
        twin = tuple(" ".join(["", *own, ""]).replace(" r ", " l ", 1).split())
        return twin in everyone or _up_to_r(own) in sides

    return [_role(own, r_is_side(own), traits) for own in words]
