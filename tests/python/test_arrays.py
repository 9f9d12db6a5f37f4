import residua
from package_harness import MODULUS, PackageTest, as_ints, as_words


class Arrays(PackageTest):
    def setUp(self):
        super().setUp()
        self.np = self.module("numpy")
        self.values = self.numbers(6, 512)
        self.cubes = [pow(value, 3, MODULUS) for value in self.values]
        self.words = as_words(self.np, self.values, 64)

    def test_results_have_the_type_of_word_that_was_given(self):
        for dtype, width in (("uint8", 68), ("uint16", 34), ("uint32", 17), ("uint64", 9)):
            found = residua.powmod(self.words.view(dtype), 3, MODULUS)
            self.assertEqual((found.dtype, found.shape), (dtype, (6, width)))
            self.assertEqual(as_ints(found), self.cubes)

    def test_any_layout(self):
        np = self.np
        unaligned = np.frombuffer(b"\0" + self.words.tobytes(), "uint32", offset=1).reshape(6, 16)
        for array in (
            np.asfortranarray(self.words),
            self.words[::-2, 1::3],
            self.words.view("uint8")[:, :7],
            np.broadcast_to(self.words[0], (4, 16)),
            unaligned,
            self.words[:0],
        ):
            self.assertEqual(as_ints(residua.addmod(array, 0, MODULUS)), as_ints(array))

    def test_any_argument_may_be_an_array(self):
        three = as_words(self.np, [3], 4)
        self.assertEqual(as_ints(residua.powmod(self.values, three, MODULUS)), self.cubes)
        self.assertEqual(as_ints(residua.addmod(-1, 0, self.words)), [n - 1 for n in self.values])
        mixed = residua.addmod(three, 2**40, [7, MODULUS])
        self.assertEqual(as_ints(mixed), [(2**40 + 3) % 7, 2**40 + 3])
        self.assertEqual(
            residua.prodmod(self.words[:2], 1000), self.values[0] * self.values[1] % 1000
        )
        self.assertEqual(residua.isprime(as_words(self.np, [7, 9], 8)).tolist(), [True, False])
        random = residua.randmod(MODULUS, 5, dtype="uint64")
        self.assertEqual((random.shape, len(set(as_ints(random)))), ((5, 9), 5))

    def test_one_dimension_is_a_sequence(self):
        np = self.np
        self.assertEqual(residua.powmod(np.array([2, -3]), np.int8(3), 100), [8, 73])
        self.assertEqual(residua.powmod(np.array(self.values, object), 3, MODULUS), self.cubes)

    def test_several_slices(self):
        array = self.np.arange(2**18 + 3, dtype="uint64").reshape(-1, 1)
        self.assertTrue((residua.addmod(array, 5, 1009) == (array + 5) % 1009).all())

    def test_one_row_is_the_modulus_of_many_random_values(self):
        values = residua.randmod(self.np.array([[3]], "uint32"), 500)
        self.assertEqual((values.shape, set(values.flat)), ((500, 1), {0, 1, 2}))

    def test_masked_values_are_not_computed_with(self):
        masked = self.np.ma.array([2, 3], "uint32", mask=[False, True])
        for array in (masked, masked.reshape(2, 1)):
            self.assertRaisesRegex(ValueError, "masked", residua.prodmod, array, 7)
        self.assertEqual(residua.prodmod(masked[:1], 7), 2)

    def test_refuses_other_arrays(self):
        for dtype in ("float64", "int32", ">u4", "bool"):
            with self.assertRaisesRegex(TypeError, "unsigned and little-endian"):
                residua.powmod(self.words.astype(dtype), 3, 7)
        for value in (self.np.ones(3), self.np.float32(2)):
            self.assertRaisesRegex(TypeError, "float", residua.powmod, value, 3, 7)
        for array in (self.words.reshape(2, 3, 16), self.words[:, :0]):
            self.assertRaisesRegex(ValueError, "shaped", residua.powmod, array, 3, 7)

    def test_a_failed_row_is_zero(self):
        error = self.item_error("item 0", residua.invmod, as_words(self.np, [2, 3], 4), 10)
        self.assertEqual(as_ints(error.results), [0, 7])

    def test_residues_and_dlpack_on_the_host(self):
        words = self.words

        class Producer:
            __dlpack__ = words.__dlpack__
            __dlpack_device__ = words.__dlpack_device__

        engine = residua.Engine("cpu")
        x = residua.Residues(Producer(), MODULUS, engine=engine)
        cubes = words * x**2
        self.assertEqual(as_ints(cubes.numpy("uint64")), self.cubes)
        self.assertEqual(as_ints(self.np.from_dlpack(cubes)), self.cubes)
        self.item_error("no inverse", self.np.from_dlpack, (x - x).inverse())

    def test_rsa(self):
        key = residua.load_key(self.folder / "small.pem")
        rows = self.words.view("uint8")[:, ::2]
        messages = list(map(bytes, rows))
        signatures = key.sign(rows)
        self.assertEqual((signatures.dtype, signatures.shape), ("uint8", (6, 128)))
        self.assertEqual(list(map(bytes, signatures)), key.sign(messages))
        self.assertEqual(key.verify(messages, list(signatures)), [True] * 6)
        self.assertEqual(key.verify(rows, signatures), [True] * 6)
        self.assertEqual(key.decrypt(key.encrypt(rows)), messages)
        for array in (self.words, rows[0], self.np.array(messages), list(rows[0])):
            self.assertRaises(TypeError, key.sign, array)
