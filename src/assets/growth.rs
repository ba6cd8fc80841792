//! Grows large lists without holding up another thread's frames.
//!
//! glibc's `realloc` copies with the arena of the old block locked. A list that starts small can
//! start in any thread's arena, and drivers allocate in every submission.

/// As [`Vec::reserve`], but it copies outside the allocator.
pub(super) fn reserve<T>(list: &mut Vec<T>, additional: usize) {
    if list.capacity() - list.len() < additional {
        let mut larger = Vec::with_capacity((list.len() + additional).max(2 * list.capacity()));
        larger.append(list);
        *list = larger;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_list_moves_to_a_new_block_of_at_least_twice_the_size() {
        let mut list: Vec<u32> = (0..1000).collect();
        let mut step = |additional| {
            let address = list.as_ptr();
            reserve(&mut list, additional);
            (list.capacity(), list.as_ptr() != address)
        };
        assert_eq!([0, 1, 1000, 5000].map(&mut step), [(1000, false), (2000, true), (2000, false), (6000, true)]);
        assert!(list.into_iter().eq(0..1000));
    }
}
