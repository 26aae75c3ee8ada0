//! Union-find.

/// Disjoint sets of `0..n`, each named by its lowest member.
pub struct Partition(Vec<u32>);

impl Partition {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn first(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let a = self.first(a);
        let b = self.first(b);
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// As two joins, but quick for the corners of a triangle, which its neighbours have mostly joined already.
    #[inline]
    pub fn join_three(&mut self, [a, b, c]: [u32; 3]) {
        let parents = [self.0[a as usize], self.0[b as usize], self.0[c as usize]];
        if parents[0] != parents[1] || parents[0] != parents[2] {
            let firsts = [self.first(a), self.first(b), self.first(c)];
            let least = firsts[0].min(firsts[1]).min(firsts[2]);
            for member in [firsts[0], firsts[1], firsts[2], a, b, c] {
                self.0[member as usize] = least;
            }
        }
    }

    /// The sets in order of their first members, each in rising order.
    pub fn sets(mut self) -> Vec<Vec<u32>> {
        let mut sets: Vec<Vec<u32>> = vec![Vec::new(); self.0.len()];
        for member in 0..self.0.len() as u32 {
            sets[self.first(member) as usize].push(member);
        }
        sets.retain(|set| !set.is_empty());
        sets
    }
}
