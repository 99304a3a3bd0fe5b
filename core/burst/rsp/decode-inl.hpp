// The samples of RSP_CEP, on lanes. Included inside a namespace of lane operations, with
// `signedBits(word, skipped, bits)`: the signed number in the bits below the word's highest
// `skipped`.

/// One polarization's value, from the 32 little-endian bits that end with it. The real part comes
/// first, which for 4 bits means in the low half of a byte.
template <class Word>
CW_INLINE auto voltageOf(Word word, int bits) {
    using V = decltype(signedBits(word, 0, bits));
    return Phasor<V>{signedBits(word, bits, bits), signedBits(word, 0, bits)};
}

/// The bytes from a sample's first to the end of a polarization.
CW_INLINE int endOfPolarization(int polarization, int bits) {
    return (polarization + 1) * bits / 4;
}
