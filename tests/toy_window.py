"""A real X11 program that shows pictures and remembers the input that it gets."""

from PIL import Image
from Xlib import XK, X
from Xlib.display import Display

from hotseat_infra.sandbox.processes import poll

_EVENTS = {
    X.ButtonPress: "down",
    X.ButtonRelease: "up",
    X.KeyPress: "press",
    X.KeyRelease: "release",
}
_MASK = X.ButtonPressMask | X.ButtonReleaseMask | X.KeyPressMask | X.KeyReleaseMask


class ToyProgram:
    def __init__(self, display, title, box, colour=0x336699):
        self.connection = Display(display)
        self._events = []
        self.window = self.open(box, colour, title=title)
        assert poll(lambda: self.connection.get_input_focus().focus == self.window, 10)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()

    def open(self, box, colour, title=None):
        """Without a title it is a menu, which the window manager leaves alone."""
        left, top, right, bottom = box
        window = self.connection.screen().root.create_window(
            *(left, top, right - left, bottom - top, 0, X.CopyFromParent),
            background_pixel=colour,
            event_mask=_MASK,
            override_redirect=title is None,
        )
        if title:
            window.set_wm_name(title)
            window.set_wm_normal_hints(flags=1 | 512, win_gravity=X.StaticGravity)
        window.map()
        assert poll(lambda: window.get_attributes().map_state == X.IsViewable, 10)
        return window

    def show(self, frame):
        picture = self.window.create_pixmap(*frame.size, 24)
        picture.put_pil_image(picture.create_gc(), 0, 0, Image.fromarray(frame.pixels))
        self.window.change_attributes(background_pixmap=picture)
        self.window.clear_area()
        self.connection.sync()

    def events(self):
        """Buttons as (kind, button, x, y) in the window; keys as (kind, keysym)."""
        self.connection.sync()
        while self.connection.pending_events():
            event = self.connection.next_event()
            if event.type == X.MappingNotify:
                self.connection.refresh_keyboard_mapping(event)
            elif event.type in (X.ButtonPress, X.ButtonRelease):
                self._events.append(
                    (_EVENTS[event.type], event.detail, event.event_x, event.event_y)
                )
            elif event.type in _EVENTS:
                level = event.state & X.ShiftMask
                keysym = self.connection.keycode_to_keysym(event.detail, level)
                keysym = keysym or self.connection.keycode_to_keysym(event.detail, 0)
                self._events.append((_EVENTS[event.type], keysym))
        return self._events

    def typed(self):
        pressed = [event[1] for event in self.events() if event[0] == "press"]
        return "".join(chr(keysym & 0xFFFFFF) for keysym in pressed if keysym != XK.XK_Shift_L)

    def anything_held(self):
        buttons = self.window.query_pointer().mask & (X.Button1Mask | X.Button3Mask)
        return bool(buttons or any(self.connection.query_keymap()))
