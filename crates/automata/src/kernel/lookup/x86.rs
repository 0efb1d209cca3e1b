//! The byte shuffles of x86-64.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Outcomes, RowSteps, Task};
use crate::kernel::Simd;

/// A set of instructions that this processor has.
#[derive(Clone, Copy)]
pub struct Shuffles(Set);

#[derive(Clone, Copy)]
enum Set {
    Avx2,
    Vbmi,
}

impl Shuffles {
    pub fn of(simd: Simd) -> Option<Self> {
        if simd.has_avx512() && is_x86_feature_detected!("avx512vbmi") {
            return Some(Self(Set::Vbmi));
        }
        (!simd.is_portable() && is_x86_feature_detected!("avx2")).then_some(Self(Set::Avx2))
    }

    pub fn effort(self) -> f64 {
        match self.0 {
            Set::Avx2 => 9.0,
            Set::Vbmi => 3.5,
        }
    }

    pub(super) fn run(self, outcomes: &Outcomes, task: Task<'_>) {
        match self.0 {
            // SAFETY: `of` makes every `Shuffles`, and found these instructions.
            Set::Avx2 => unsafe { with_avx2(outcomes, task) },
            // SAFETY: as above.
            Set::Vbmi => unsafe { with_vbmi(outcomes, task) },
        }
    }
}

/// The bit that a window chooses, whatever lies above its three bits.
fn bits_by_window<const N: usize>() -> [u8; N] {
    std::array::from_fn(|window| 1 << (window % 8))
}

/// One shuffle takes each byte from any bit of a word, and one indexes the whole table.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn with_vbmi(outcomes: &Outcomes, task: Task<'_>) {
    let table: __m512i = cast(*outcomes);
    let bits: __m512i = cast(bits_by_window::<64>());
    let low_bits = _mm512_set1_epi8(7);

    // The bit at which each window starts: in the cells themselves, and else for the western half
    // of a row in the cells to the west, and for the other in those to the east.
    let starts = |start: fn(u8) -> u8| -> __m512i {
        cast(std::array::from_fn::<u8, 64, _>(|x| start(x as u8)))
    };
    let starts_alone = starts(|x| x.wrapping_sub(1));
    let starts_between = starts(|x| if x < 32 { x } else { x - 2 });

    let steps = RowSteps {
        windows_between: |&west: &u64, &east: &u64| {
            let words = _mm512_mask_set1_epi64(_mm512_set1_epi64(west as i64), 0xf0, east as i64);
            _mm512_multishift_epi64_epi8(starts_between, words)
        },
        windows_of: |&row: &u64| {
            _mm512_multishift_epi64_epi8(starts_alone, _mm512_set1_epi64(row as i64))
        },
        decide: |[above, here, below]: [__m512i; 3]| {
            // The constant is the truth table of choice. A shuffle ignores the top two bits.
            let index =
                _mm512_ternarylogic_epi64::<0xca>(low_bits, above, _mm512_slli_epi16::<3>(here));
            let bytes = _mm512_permutexvar_epi8(index, table);
            _mm512_test_epi8_mask(bytes, _mm512_permutexvar_epi8(below, bits))
        },
    };
    task.run(outcomes, steps);
}

/// A row is two halves, and a shuffle indexes a quarter of the table.
#[target_feature(enable = "avx2")]
fn with_avx2(outcomes: &Outcomes, task: Task<'_>) {
    let quarters = cast::<_, [__m128i; 4]>(*outcomes).map(|quarter| cast([quarter; 2]));
    let bits: __m256i = cast(bits_by_window::<32>());

    // Each pair of cells gets the two bytes that its windows lie in, and then a shift, as a
    // multiplication, that takes the second window to the bottom of the upper byte.
    let sources: __m256i = cast(std::array::from_fn::<u8, 32, _>(|x| (x / 8 + x % 2) as u8));
    let shifts: __m256i = cast(std::array::from_fn::<u16, 16, _>(|pair| 128 >> (2 * pair % 8)));
    let half_windows = |from_the_west: u64| {
        let pairs = _mm256_shuffle_epi8(_mm256_set1_epi64x(from_the_west as i64), sources);
        let shifted = _mm256_mullo_epi16(pairs, shifts);
        let first = _mm256_and_si256(_mm256_srli_epi16::<7>(shifted), _mm256_set1_epi16(7));
        _mm256_or_si256(first, _mm256_and_si256(shifted, _mm256_set1_epi16(7 << 8)))
    };
    let decide_half = |above: __m256i, here: __m256i, below: __m256i| {
        // Four bits of the index choose within a quarter. A blend takes each other from the top.
        let index = _mm256_or_si256(above, _mm256_slli_epi16::<3>(here));
        let byte_in = |quarter: usize| _mm256_shuffle_epi8(quarters[quarter], index);
        let is_odd_quarter = _mm256_slli_epi16::<3>(index);
        let early = _mm256_blendv_epi8(byte_in(0), byte_in(1), is_odd_quarter);
        let late = _mm256_blendv_epi8(byte_in(2), byte_in(3), is_odd_quarter);
        let bytes = _mm256_blendv_epi8(early, late, _mm256_slli_epi16::<2>(index));
        let bit = _mm256_shuffle_epi8(bits, below);
        let fires = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bit), bit);
        u64::from(_mm256_movemask_epi8(fires) as u32)
    };

    let steps = RowSteps {
        windows_between: |&west: &u64, &east: &u64| [half_windows(west), half_windows(east >> 30)],
        windows_of: |&row: &u64| [half_windows(row << 1), half_windows(row >> 31)],
        decide: |[above, here, below]: [[__m256i; 2]; 3]| {
            let half = |half: usize| decide_half(above[half], here[half], below[half]);
            half(0) | half(1) << 32
        },
    };
    task.run(outcomes, steps);
}
