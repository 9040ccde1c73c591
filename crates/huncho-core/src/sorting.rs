use std::cmp::Ordering;

/// `items` in order, with equal ones as they came. All element types share one copy of the sorting code, which
/// would otherwise add some 8 KB to the wasm for each.
pub(crate) fn sorted_by<T: Clone>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let by_position =
        |a: usize, b: usize| items.get(a).zip(items.get(b)).map_or(Ordering::Equal, |(a, b)| compare(a, b));
    order(items.len(), &by_position).into_iter().filter_map(|position| items.get(position).cloned()).collect()
}

pub(crate) fn sorted<T: Clone + Ord>(items: &[T]) -> Vec<T> {
    sorted_by(items, T::cmp)
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}
