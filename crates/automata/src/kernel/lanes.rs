//! 512 cells in one value, on whatever vector unit the processor has.
//!
//! A [`Lanes`] value is a row of 64-bit lanes. Each instruction set supplies its own register, and
//! [`Pair`] doubles that until it is eight lanes wide, so the kernels are written once.
//!
//! The portable SIMD crates either fix the instruction set when compiling or leave out the AVX-512
//! of Skylake, hence this module.
//!
//! # Safety
//! The register types are private. Only [`Simd::run`] names them, inside functions that enable
//! their instruction set, and it enters those only after asking the processor.
#![allow(unsafe_code)]

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor};

use bytemuck::{Pod, Zeroable};

/// Eight lanes in memory: one cache line.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub [u64; 8]);

/// Bitwise operations on every lane at once. Counts must be constants, to fold into one
/// instruction.
pub trait Lanes:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const LANES: usize = size_of::<Self>() / 8;
    /// How many of the processor's registers one value takes.
    const REGISTERS: usize = 1;

    fn splat(word: u64) -> Self;
    fn shift_up(self, bits: i32) -> Self;
    fn shift_down(self, bits: i32) -> Self;
    /// Our lanes from `first` on, followed by the first lanes of `next`.
    fn window(self, next: Self, first: usize) -> Self;

    /// The bits that are set in any lane.
    #[inline(always)]
    fn merged(self) -> u64 {
        bytemuck::cast_slice(&[self]).iter().fold(0, |all, lane: &u64| all | lane)
    }

    #[inline(always)]
    fn load(line: &CacheLine) -> Self {
        bytemuck::cast(*line)
    }

    /// The first eight of `words`, wherever they lie.
    #[inline(always)]
    fn read(words: &[u64]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..8]))
    }

    #[inline(always)]
    fn line(self) -> CacheLine {
        bytemuck::cast(self)
    }

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u64::MAX)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & other.not()
    }

    /// `set` where our bit is set, else `clear`.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        clear ^ (self & (set ^ clear))
    }

    /// Adds three bits in each column, giving the ones and the twos.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let odd = a ^ b;
        (odd ^ c, (a & b) | (odd & c))
    }
}

impl Lanes for u64 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn shift_up(self, bits: i32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_down(self, bits: i32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn window(self, _: Self, _: usize) -> Self {
        self
    }
}

/// Two registers that act as one of twice the width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Pair<H>([H; 2]);

macro_rules! pairwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<H: Lanes> $operator for Pair<H> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([self.0[0].$method(other.0[0]), self.0[1].$method(other.0[1])])
            }
        }
    )*};
}
pairwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<H: Lanes> Lanes for Pair<H> {
    const REGISTERS: usize = 2 * H::REGISTERS;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([H::splat(word); 2])
    }

    #[inline(always)]
    fn shift_up(self, bits: i32) -> Self {
        Self([self.0[0].shift_up(bits), self.0[1].shift_up(bits)])
    }

    #[inline(always)]
    fn shift_down(self, bits: i32) -> Self {
        Self([self.0[0].shift_down(bits), self.0[1].shift_down(bits)])
    }

    #[inline(always)]
    fn merged(self) -> u64 {
        (self.0[0] | self.0[1]).merged()
    }

    #[inline(always)]
    fn window(self, next: Self, first: usize) -> Self {
        let [a, b] = self.0;
        let [c, d] = next.0;
        let [low, middle, high] = if first < H::LANES { [a, b, c] } else { [b, c, d] };
        Self([low.window(middle, first % H::LANES), middle.window(high, first % H::LANES)])
    }
}

/// Declares a register type from its intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! register {
    (
        $name:ident($raw:ty);
        $($operator:ident $method:ident $intrinsic:ident),*;
        $(fn $function:ident $parameters:tt -> $output:ty $body:block)*
    ) => {
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(super) struct $name($raw);

        $(impl std::ops::$operator for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the module's note.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        })*

        impl super::Lanes for $name {
            $(#[inline(always)]
            fn $function $parameters -> $output {
                // SAFETY: see the module's note.
                unsafe { $body }
            })*
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Pair, Routine};

    register! {
        Ymm(__m256i);
        BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256;
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) }
        fn shift_up(self, bits: i32) -> Self { Self(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn shift_down(self, bits: i32) -> Self { Self(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn window(self, next: Self, first: usize) -> Self {
            let middle = _mm256_permute2x128_si256::<0x21>(self.0, next.0);
            Self(match first {
                0 => self.0,
                1 => _mm256_alignr_epi8::<8>(middle, self.0),
                2 => middle,
                _ => _mm256_alignr_epi8::<8>(next.0, middle),
            })
        }
    }

    register! {
        Zmm(__m512i);
        BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512;
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
        fn shift_up(self, bits: i32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn shift_down(self, bits: i32) -> Self { Self(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits))) }
        fn window(self, next: Self, first: usize) -> Self {
            let lanes = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
            let chosen = _mm512_add_epi64(lanes, _mm512_set1_epi64(first as i64));
            Self(_mm512_permutex2var_epi64(self.0, chosen, next.0))
        }
        // The constants are the truth tables of choice, parity and majority.
        fn select(self, set: Self, clear: Self) -> Self {
            Self(_mm512_ternarylogic_epi64::<0xca>(self.0, set.0, clear.0))
        }
        fn add(a: Self, b: Self, c: Self) -> (Self, Self) {
            let ones = _mm512_ternarylogic_epi64::<0x96>(a.0, b.0, c.0);
            (Self(ones), Self(_mm512_ternarylogic_epi64::<0xe8>(a.0, b.0, c.0)))
        }
    }

    #[target_feature(enable = "avx2")]
    pub fn with_avx2<R: Routine>(routine: R) -> R::Output {
        routine.run::<Pair<Ymm>>()
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
    pub fn with_avx512<R: Routine>(routine: R) -> R::Output {
        routine.run::<Zmm>()
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::{Pair, Routine};

    register! {
        Quad(uint64x2_t);
        BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64;
        fn splat(word: u64) -> Self { Self(vdupq_n_u64(word)) }
        fn shift_up(self, bits: i32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(bits.into()))) }
        fn shift_down(self, bits: i32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64((-bits).into()))) }
        fn window(self, next: Self, first: usize) -> Self {
            if first == 0 { self } else { Self(vextq_u64::<1>(self.0, next.0)) }
        }
    }

    #[target_feature(enable = "neon")]
    pub fn with_neon<R: Routine>(routine: R) -> R::Output {
        routine.run::<Pair<Pair<Quad>>>()
    }
}

/// WebAssembly cannot ask the processor, so its vectors are chosen when compiling.
#[cfg(target_feature = "simd128")]
#[allow(unused_unsafe, reason = "these intrinsics are safe")]
mod wasm {
    use std::arch::wasm32::*;

    use super::{Pair, Routine};

    register! {
        V128(v128);
        BitAnd bitand v128_and, BitOr bitor v128_or, BitXor bitxor v128_xor;
        fn splat(word: u64) -> Self { Self(u64x2_splat(word)) }
        fn shift_up(self, bits: i32) -> Self { Self(u64x2_shl(self.0, bits as u32)) }
        fn shift_down(self, bits: i32) -> Self { Self(u64x2_shr(self.0, bits as u32)) }
        fn window(self, next: Self, first: usize) -> Self {
            if first == 0 { self } else { Self(u64x2_shuffle::<1, 2>(self.0, next.0)) }
        }
    }

    #[inline(never)]
    pub fn with_simd128<R: Routine>(routine: R) -> R::Output {
        routine.run::<Pair<Pair<V128>>>()
    }
}

/// Work that is generic over the registers. `run` must be `#[inline(always)]` and call no closure
/// with them, or it is compiled without their instruction set and crawls.
pub trait Routine {
    type Output;

    fn run<V: Lanes>(self) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    #[cfg(not(target_feature = "simd128"))]
    Portable,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// An instruction set that this processor has. The default is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(InstructionSet);

impl Simd {
    /// Every one, from the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        let sets = [
            #[cfg(not(target_feature = "simd128"))]
            (InstructionSet::Portable, true),
            #[cfg(target_feature = "simd128")]
            (InstructionSet::Simd128, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (
                InstructionSet::Avx512,
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl"),
            ),
            #[cfg(target_arch = "aarch64")]
            (InstructionSet::Neon, std::arch::is_aarch64_feature_detected!("neon")),
        ];
        sets.into_iter().filter_map(|(set, is_present)| is_present.then_some(Self(set))).collect()
    }

    #[cfg(target_arch = "x86_64")]
    pub(crate) fn is_portable(self) -> bool {
        self.0 == InstructionSet::Portable
    }

    #[cfg(target_arch = "x86_64")]
    pub(crate) fn has_avx512(self) -> bool {
        self.0 == InstructionSet::Avx512
    }

    #[inline]
    pub(crate) fn run<R: Routine>(self, routine: R) -> R::Output {
        #[cfg(not(target_feature = "simd128"))]
        #[inline(never)]
        fn portably<R: Routine>(routine: R) -> R::Output {
            routine.run::<Pair<Pair<Pair<u64>>>>()
        }
        match self.0 {
            #[cfg(not(target_feature = "simd128"))]
            InstructionSet::Portable => portably(routine),
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128 => wasm::with_simd128(routine),
            // SAFETY: `available` makes every `Simd`, and found this instruction set.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::with_avx2(routine) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::with_avx512(routine) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => unsafe { arm::with_neon(routine) },
        }
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::available().pop().expect("the first is always there")
    }
}

/// `portable`, `avx2`, `avx512`, `neon` or `simd128`.
impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}
