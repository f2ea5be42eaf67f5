"""Feed Monado's remote driver. This runs inside `with-monado`, which gives it a private network."""

import socket
import struct

PORT = 4242


def controller(
    pose,
    velocity=(0, 0, 0),
    spin=(0, 0, 0),
    *,
    curl=0,
    trigger=0,
    squeeze=0,
    stick=(0, 0),
    a=False,
    b=False,
    click=False,
    hand=True,
    active=True,
):
    """A pose is a quaternion and then a position."""
    analog = (*[curl] * 5, trigger, squeeze, 0, *stick, 0, 0, 0)
    buttons = (False, False, a, False, b, False, trigger > 0.9, False, click, False, False)
    return struct.pack("<26f13?3x", *pose, *velocity, *spin, *analog, hand, active, *buttons)


class Feeder:
    def __init__(self):
        self.socket = socket.create_connection(("127.0.0.1", PORT))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.recv(752, socket.MSG_WAITALL)

    def send(self, head, left, right):
        self.socket.sendall(b"mndrmt3\0" + bytes(96) + struct.pack("<7f4x", *head) + left + right)
