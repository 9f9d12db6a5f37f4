"""Threads, signals, fork and exit. Each script runs in an interpreter of its own."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import residua
from harness import PATIENCE
from package_harness import MODULUS, PackageTest

# Each of the long calls would take longer than PATIENCE.
PRELUDE = """
import os, signal, sys, threading, time, warnings
import residua
warnings.simplefilter("ignore", DeprecationWarning)  # of fork with threads
engine = residua.Engine("cpu", threads=2)
residua.set_default_engine(engine)
n = 2**4423 - 1
key = residua.load_key("key.pem")
x448 = residua.generate_key(curve="x448")
long_calls = {
    "powmod": lambda: residua.powmod(range(10**6), n - 2, n),
    "power": lambda: (residua.Residues(range(10**5), n) ** n**4).tolist(),
    "isprime": lambda: residua.isprime([n] * 10**6),
    "sign": lambda: key.sign([b""] * 10**7),
    "keys": lambda: residua.generate_keys(10**4, 4096),
    "derive": lambda: x448.derive([x448.public_bytes()] * 10**7),
    "curve keys": lambda: residua.Keys.generate(10**7, curve="p384"),
    "factor": lambda: residua.factor((2**521 - 1) * (2**607 - 1)),
}
def wait_for_work():
    start = time.process_time()
    while time.process_time() < start + 0.5:
        time.sleep(0.01)
def in_child(work):
    if (child := os.fork()) == 0:
        try:
            print(work(), flush=True)
        except residua.Error as error:
            print(error, flush=True)
        os._exit(0)
    os.waitpid(child, 0)
"""


class Process(PackageTest):
    def script(self, text):
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(text)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_threads_share_an_engine_and_a_modulus(self):
        modulus = residua.Modulus(MODULUS)
        batches = [self.numbers(50, 521) for _ in range(8)]
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda bases: residua.powmod(bases, 65537, modulus), batches))
        self.assertEqual(found, [[pow(b, 65537, MODULUS) for b in bases] for bases in batches])

    def test_ctrl_c_ends_each_call(self):
        """The thread that sends it can run only if the call has released the GIL."""
        output = self.script("""
            signal.signal(signal.SIGINT, signal.default_int_handler)
            def interrupt():
                wait_for_work()
                os.kill(os.getpid(), signal.SIGINT)
            for name, call in long_calls.items():
                try:
                    threading.Thread(target=interrupt).start()
                    call()
                except KeyboardInterrupt:
                    print(name, residua.powmod(2, 5, 7))
        """)
        names = ["powmod", "power", "isprime", "sign", "keys", "derive", "curve keys", "factor"]
        self.assertEqual(output.splitlines(), [f"{name} 4" for name in names])

    def test_a_handler_that_returns_leaves_the_call_running(self):
        output = self.script("""
            signal.signal(signal.SIGALRM, lambda *_: residua.mulmod(2, 3, 7))
            signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
            print(set(residua.powmod(range(1, 17), n - 1, n)))
            signal.setitimer(signal.ITIMER_REAL, 0)
        """)
        self.assertEqual(output, "{1}\n")

    def test_a_child_forked_between_calls_works(self):
        output = self.script("""
            residua.set_default_engine(residua.Engine(threads=2))
            work = lambda: (key.sign([b"a"] * 40), residua.powmod(range(40), n >> 4000, n))
            expected = work()
            in_child(lambda: work() == expected)
            in_child(lambda: residua.randmod(2**256))
            in_child(lambda: residua.randmod(2**256))
        """)
        works, first, second = output.split()
        self.assertEqual(works, "True")
        self.assertNotEqual(int(first), int(second))

    def test_a_child_forked_during_a_call_says_why_not(self):
        """The interpreter then exits with the call still running, which must be quiet too."""
        output = self.script("""
            threading.Thread(target=long_calls["powmod"], daemon=True).start()
            wait_for_work()
            in_child(lambda: residua.powmod(2, 5, 7))
        """)
        self.assertRegex(output, "forked while another thread.*spawn")

    def test_numpy_is_not_imported_unless_needed(self):
        output = self.script("""
            key.sign((b"a",)), residua.factor([6]), (residua.Residues((1, 2), 7) + 1).tolist()
            keys = residua.Keys.generate(1, curve="p256")
            keys.verify([b""], keys.sign([b""])), keys.derive(keys.public_bytes())
            residua.isprime(range(3)), residua.randmod(7, 2), residua.powmod((2,), 3, 5)
            class Mpz:  # as gmpy2's, which can also become an array
                __index__, __array__ = lambda self: 5, None
            residua.powmod(Mpz(), Mpz(), Mpz()), residua.Residues(1, 7) * Mpz()
            print("numpy" in sys.modules)
        """)
        self.assertEqual(output, "False\n")
