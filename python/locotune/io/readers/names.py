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
_GREEK = {"alpha": "x", "beta": "y", "gamma": "z"}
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
    time="time times timestamp timestamps stamp ts date datetime elapsed clock utc epoch zeit "
    "uptime",
    frame="frame frames framecount index idx sample counter step tick",
    tracked="tracked tracking valid validity visible active connected confidence detected status "
    "state",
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
# OVRSkeleton's bones go by number. Its Thumb0, the trapezium, is no joint in OpenXR.
_NUMBERED_BONES = dict(zip("01234", dict.fromkeys(_BONES.values()), strict=True))
_NUMBERED_THUMB = {"0": "none", "1": "metacarpal", "2": "proximal", "3": "distal", "4": "tip"}
_HANDS = {"hand", "hands", "controller", "ctrl", "touch", "grip", "wrist", "palm", "saber"}
_FILLERS = _HANDS | set(
    _table(
        _="anchor pose world global local transform tracker device xr vr ovr main player raw value "
        "is joint finger phalanx axis coord game unix system number radius unity data "
        "user input motion not poses xform root high result quality flags track lettered"
    )
)
_OTHER_THINGS = set(
    _table(
        _="velocity vel v acceleration accel acc angular speed gyro force torque gaze eye eyes "
        "pupil forward fwd up direction dir scale foot feet ankle knee hip leg toe elbow shoulder "
        "arm forearm delta dt duration error std offset trackpad touchpad touched reaction fps "
        "diff change bias gravity magnetometer accelerometer gyroscope normal"
    )
)
_KNOWN = {*_DEVICES, *_QUANTITIES, *_ANGLES, *_COMPONENTS, *_UNITS, *_KINDS, *_BUTTONS, *_FINGERS}
_ORDERS = {"xyz", "xyzw", "wxyz"}  # of the numbers in a cell
_KNOWN |= {"pyr", *_ORDERS, *_GREEK, *_BONES, *_FILLERS, *_OTHER_THINGS}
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
    name = re.sub(r"(?i)(m|rad|deg) ?(/ ?s|s\^?-[12])(?![a-z])", " speed ", name)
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


def is_plain(label: str) -> bool:
    """Whether a marker's name says "left hand" and no more: STERl and LASI only have an L."""
    words = words_of(label)
    letters = sum(len(word) == 1 for word in words)
    return set(words) <= {*_DEVICES, *_FILLERS, "r"} and letters <= 1


def is_hand(label: str) -> bool:
    return not _HANDS.isdisjoint(words_of(label))


def unit_of(text: str) -> str:
    return _take(words_of(text), _UNITS)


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
        numbered = _NUMBERED_THUMB if word == "thumb" else _NUMBERED_BONES
        is_pose = {*_COMPONENTS, *_QUANTITIES} & set(words) or "hand" in words
        if word in _FINGERS and is_pose and (bone := numbered.get("".join(words[index + 1 :][:1]))):
            del words[index : index + 2]
            return f"{_FINGERS[word]}_{bone}"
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
    is_flag = kinds & {"tracked", "lost"} and not {"state", "status"} & set(words)
    if set(words) & {*_COMPONENTS, *_QUANTITIES, *_ANGLES} or is_flag:
        return "", ""
    return _take(list(words), {"trigger": "trigger", "squeeze": "squeeze", "grip": "squeeze"}), ""


def _up_to_r(words: list[str]) -> tuple[str, ...]:
    return tuple(words[: words.index("r") + 1]) if "r" in words else ()


def _role(words: list[str], r_is_side: bool, traits: set[str]) -> Role | None:
    if others := _OTHER_THINGS.intersection(words):
        is_interval = others == {"dt"} or (others == {"delta"} and "time" in words)
        return Role("interval", unit=_take(list(words), _UNITS)) if is_interval else None
    if words[:1] == ["d"] and {*_QUANTITIES, *_COMPONENTS} & set(words):  # a change, as dPosX
        return None
    words = list(words)
    unit, joint = _take(words, _UNITS), _take_joint(words, "fingers" in traits)
    is_spelled_out = any(len(word) > 1 and word in {*_DEVICES, *_HANDS} for word in words)
    device = _take_device(words, r_is_side)
    if "origin" in words and device != "head" and not {"aim", "pointer", "ray"} & set(words):
        return None  # of an eye's gaze, or of the rig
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
    has_component = bool(set(words) & {*_COMPONENTS, *_ANGLES})
    is_state = set(words) & _QUANTITIES.keys() and set(words) & {"state", "status"}
    if (flag := kinds & {"tracked", "lost"}) and not has_component and not is_state:
        kind = min(flag if "not" not in words else {"tracked", "lost"} - {min(flag)})
        is_near = device and {"tracking", "tracked", "confidence"} & set(words) and not joint
        flavour = tuple(word for word in words if not word.isdigit())
        return Role(prefix + kind, device, "", joint, "", flavour) if is_plain or is_near else None
    if joint and "radius" in words:
        return Role("joint_radius", device, joint=joint)

    role = _pose(words, device, joint, unit)
    if role is None:
        return Role("frame") if "frame" in kinds and not device else None
    lettered = ("lettered",) if device in ("left", "right") and not is_spelled_out else ()
    return role._replace(kind=prefix + role.kind, flavour=role.flavour + lettered)


def _pose(words: list[str], device: str, joint: str, unit: str) -> Role | None:
    is_plain, is_imaginary = set(words) <= _KNOWN, bool({"i", "j", "k"} & set(words))
    angle, greek = _take(words, _ANGLES), _take(words, _GREEK)
    part = angle or _take(words, _COMPONENTS) or greek
    for i, word in reversed(list(enumerate(words))) if not part and not joint else ():
        if word in "01234" and (i + 1 == len(words) or (i and words[i - 1] in _QUANTITIES)):
            part = words.pop(i)
            break
    named = [word for word in words if word in _QUANTITIES]
    if named[:1] == ["p"] and set(named[1:]) == {"r"}:  # in p_RS_R_x, the R is a frame
        named = named[:1]
    is_turn = angle or part in ("w", greek or "w") or is_imaginary or unit in ("deg", "rad")
    if is_turn or any(_QUANTITIES[word] == "rotation" for word in named):
        return Role("rotation", device, part, joint, unit, (*words, *["pyr"] * bool(angle)))
    if named or joint or part in ("x", "y", "z") or (device and not part and is_plain):
        return Role("position", device, part, joint, unit, tuple(words))
    return None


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
