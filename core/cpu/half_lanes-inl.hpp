// Floats to and from half precision. Included after vector_lanes-inl.hpp, and like it without a
// guard.

using HalfTag = hn::Rebind<hwy::float16_t, FloatTag>;

CW_INLINE Floats load(const burst::Half* from) {
    return hn::PromoteTo(FloatTag(),
                         hn::LoadU(HalfTag(), reinterpret_cast<const hwy::float16_t*>(from)));
}

CW_INLINE void store(Floats values, burst::Half* to) {
    hn::StoreU(hn::DemoteTo(HalfTag(), values), HalfTag(), reinterpret_cast<hwy::float16_t*>(to));
}
