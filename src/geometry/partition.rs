//! Union-find.

/// Disjoint sets of `0..n`, each named by its lowest member.
pub struct Partition(Vec<u32>);

impl Partition {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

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
