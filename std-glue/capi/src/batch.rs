//! Batches of queries, turned into the library's and back without the heap.

use std::mem::MaybeUninit;

use hitscan::BatchError;

use crate::status::Result;

/// Casts queries 256 at a time, from buffers on the stack. Those for which
/// `convert` gives `None` are passed over, and their results left alone. `blank` is never cast.
// Out of line, so that two batches in a row share their stack.
#[inline(never)]
pub(crate) fn batch<Q, R, OwnQuery: Copy, OwnResult: Copy + Default + Into<R>>(
    queries: &[Q],
    results: &mut [MaybeUninit<R>],
    blank: OwnQuery,
    convert: impl Fn(&Q) -> Result<Option<OwnQuery>>,
    cast: impl Fn(&[OwnQuery], &mut [OwnResult]) -> std::result::Result<(), BatchError>,
) -> Result<()> {
    const CHUNK: usize = u8::MAX as usize + 1;
    let (mut own_queries, mut own_results) = ([blank; CHUNK], [OwnResult::default(); CHUNK]);
    let mut places = [0; CHUNK];
    for (queries, results) in queries.chunks(CHUNK).zip(results.chunks_mut(CHUNK)) {
        let mut count = 0;
        for (place, query) in (0..=u8::MAX).zip(queries) {
            if let Some(own) = convert(query)? {
                (own_queries[count], places[count]) = (own, place);
                count += 1;
            }
        }
        cast(&own_queries[..count], &mut own_results[..count])?;
        for (&place, &own) in places[..count].iter().zip(&own_results) {
            results[usize::from(place)].write(own.into());
        }
    }
    Ok(())
}
