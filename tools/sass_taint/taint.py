"""What is secret at one point of a kernel."""

from dataclasses import dataclass, field

from . import places
from .places import Places


def _negated(guard: str) -> str:
    return guard[1:] if guard.startswith("!") else "!" + guard


@dataclass(frozen=True)
class Taint:
    """The places that may hold a secret.

    The compiler often computes an address under a predicate, in a register that last held a secret,
    and uses it under the same predicate. So `guarded` keeps the smaller sets that apply to the
    threads for which a guard holds.
    """

    secret: Places = 0
    guarded: dict[str, Places] = field(default_factory=dict)

    def under(self, guard: str) -> Places:
        return self.guarded.get(guard, self.secret)

    def join(self, other: "Taint") -> "Taint":
        """What may be secret where two paths meet."""
        guards = self.guarded.keys() | other.guarded.keys()
        return _simplified(
            self.secret | other.secret, {g: self.under(g) | other.under(g) for g in guards}
        )

    def assign(self, guard: str, written: Places, secret: Places) -> "Taint":
        """After the threads under `guard` overwrite `written`, the part `secret` with secrets."""
        if not written:
            return self
        if not guard:
            anywhere = self.secret & ~written | secret
            guarded = {g: taint & ~written | secret for g, taint in self.guarded.items()}
        else:
            if self.secret & places.named(guard):
                secret = written
            guarded = {g: taint | secret for g, taint in self.guarded.items()}
            guarded[guard] = self.under(guard) & ~written | secret
            # The other threads share the uniform registers, unless the guard is uniform too.
            shared = 0 if "UP" in guard else secret & places.UNIFORM
            guarded[_negated(guard)] = self.under(_negated(guard)) | shared
            anywhere = guarded[guard] | guarded[_negated(guard)]
        # A guard whose predicate changes no longer picks out the same threads.
        return _simplified(
            anywhere, {g: taint for g, taint in guarded.items() if not places.named(g) & written}
        )


def _simplified(secret: Places, guarded: dict[str, Places]) -> Taint:
    return Taint(secret, {g: taint & secret for g, taint in guarded.items() if secret & ~taint})
