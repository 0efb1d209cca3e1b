//! Taking a settled pattern apart.
//!
//! Touching cells start as one cluster. Each cluster is then run by itself beside the whole, and
//! clusters are joined wherever the two differ, until they agree. What remains are objects that do
//! not affect each other. It is ash if each of them repeats, and no spaceship is heading for a
//! meeting.

use hashbrown::{HashMap, HashSet};
use num_integer::Integer;
use plansza_host::{Budget, Stopped};

use super::object::{Object, step};
use super::orbit::Orbit;
use crate::rule::NEIGHBOURS;
use crate::{Cell, Point, Rule};

/// Successive generations of some cells, each in reading order.
type Generations = Vec<Vec<Cell>>;

/// Which cells belong together: a union-find over their indices.
struct Clustering {
    /// Each index's way to the one that leads its cluster. A leader is its own parent.
    parents: Vec<usize>,
}

impl Clustering {
    /// With the cells that touch in one cluster.
    fn by_touch(cells: &[Cell]) -> Self {
        let mut clustering = Self { parents: (0..cells.len()).collect() };
        let owners = cells.iter().map(|cell| cell.place()).zip(0..).collect();
        for cell in cells {
            clustering.join_around(cell.place(), &owners);
        }
        clustering
    }

    fn leader(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            // Skipping every other step keeps the way short for next time.
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    /// Joins the owners of `place` and its neighbours. Returns whether any of them were apart.
    fn join_around(&mut self, place: Point, owners: &HashMap<Point, usize>) -> bool {
        let around = NEIGHBOURS.iter().map(|&step| place + step).chain([place]);
        let owners = around.filter_map(|place| owners.get(&place));
        let leaders: Vec<usize> = owners.map(|&owner| self.leader(owner)).collect();
        for &leader in &leaders {
            self.parents[leader] = leaders[0];
        }
        leaders.iter().any(|&leader| leader != leaders[0])
    }

    /// The cells of each cluster, by its leader.
    fn members(&mut self, cells: &[Cell]) -> HashMap<usize, Vec<Cell>> {
        let mut members: HashMap<usize, Vec<Cell>> = HashMap::new();
        for (index, &cell) in cells.iter().enumerate() {
            members.entry(self.leader(index)).or_default().push(cell);
        }
        members
    }
}

/// One cluster, run with nothing else on the plane.
struct Cluster {
    leader: usize,
    alone: Generations,
}

/// The first generation at which the clusters, each run alone, do not add up to the whole.
struct Disagreement {
    generation: usize,
    /// The cells that are in one of the two and not in the other.
    cells: Vec<Cell>,
}

impl Disagreement {
    fn find(clusters: &[Cluster], whole: &Generations) -> Option<Self> {
        (1..whole.len()).find_map(|generation| {
            let mut unexplained: HashSet<Cell> = whole[generation].iter().copied().collect();
            let predicted = clusters.iter().flat_map(|cluster| &cluster.alone[generation]);
            let mut cells: Vec<Cell> =
                predicted.copied().filter(|cell| !unexplained.remove(cell)).collect();
            cells.extend(unexplained);
            (!cells.is_empty()).then_some(Self { generation, cells })
        })
    }

    /// Joins the clusters that lay round each wrong cell a generation earlier. Returns whether any
    /// of them were apart.
    fn join_causes(&self, clusters: &[Cluster], clustering: &mut Clustering) -> bool {
        let mut owners = HashMap::new();
        for cluster in clusters {
            let before = &cluster.alone[self.generation - 1];
            owners.extend(before.iter().map(|cell| (cell.place(), cluster.leader)));
        }
        let mut has_joined = false;
        for cell in &self.cells {
            has_joined |= clustering.join_around(cell.place(), &owners);
        }
        has_joined
    }
}

/// How many generations to watch cells for, if their population repeats with `period`.
///
/// An object's period can be a multiple of its population's: a glider has five cells in every
/// phase. So the span takes in the common periods too, as far as that leaves it short.
fn span_to_watch(period: usize) -> usize {
    const COMMON_PERIODS: [usize; 2] = [24, 4];
    const LONGEST: usize = 240;
    let mut spans = COMMON_PERIODS.iter().map(|common| period.lcm(common));
    spans.find(|&span| span <= LONGEST).unwrap_or(0).max(2 * period)
}

/// Objects that will never meet.
pub struct Ash {
    rule: Rule,
    orbits: Vec<Orbit>,
}

impl Ash {
    /// The objects in `cells`, whose population repeats with `period`, if they are ash.
    pub fn of(
        rule: &Rule,
        cells: &[Cell],
        period: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stopped> {
        let Some(clusters) = independent_clusters(rule, cells, span_to_watch(period), budget)?
        else {
            return Ok(None);
        };

        // Each of them has to repeat.
        let orbits = clusters.into_iter().map(|cluster| Orbit::of(cluster.alone));
        let Some(orbits) = orbits.collect::<Option<Vec<Orbit>>>() else { return Ok(None) };

        // No spaceship may run into anything later on.
        for ship in orbits.iter().filter(|orbit| orbit.is_spaceship()) {
            budget.check()?;
            if orbits.iter().any(|other| ship.meets(other)) {
                return Ok(None);
            }
        }
        Ok(Some(Self { rule: *rule, orbits }))
    }

    /// Where the objects are, or would have been, that many generations from now.
    pub fn cells_at(&self, generation: i64) -> Vec<Cell> {
        let mut cells: Vec<Cell> =
            self.orbits.iter().flat_map(|orbit| orbit.cells_at(generation)).collect();
        cells.sort_unstable();
        cells
    }

    /// The least common multiple of the objects' periods, or `u64::MAX` if it is past that.
    pub fn period(&self) -> u64 {
        let widen = |common: u64, orbit: &Orbit| {
            u64::try_from(u128::from(common).lcm(&orbit.period().into())).ok()
        };
        self.orbits.iter().try_fold(1, widen).unwrap_or(u64::MAX)
    }

    /// Each kind of object and how many there are, commonest first.
    pub fn census(&self) -> Vec<(Object, usize)> {
        let mut counts: HashMap<Object, usize> = HashMap::new();
        for orbit in &self.orbits {
            // Ships of a kind are counted together, as heading right, or right and down.
            let distance = orbit.shift.map(i64::abs);
            let heading = Point::new(distance.x.max(distance.y), distance.x.min(distance.y));
            let object = Object::new(&self.rule, &orbit.phases, orbit.period(), heading);
            *counts.entry(object).or_default() += 1;
        }
        let mut census: Vec<(Object, usize)> = counts.into_iter().collect();
        census.sort_by(|(object, count), (other, other_count)| {
            other_count.cmp(count).then_with(|| object.cmp(other))
        });
        census
    }
}

/// Splits `cells` into clusters that do not affect each other for `span` generations. It is `None`
/// if they disagree with the whole in a way that no joining explains.
fn independent_clusters(
    rule: &Rule,
    cells: &[Cell],
    span: usize,
    budget: &Budget,
) -> Result<Option<Vec<Cluster>>, Stopped> {
    let whole = run(rule, cells.to_vec(), span, budget)?;
    let mut clustering = Clustering::by_touch(cells);
    let mut earlier_runs: HashMap<Vec<Cell>, Generations> = HashMap::new();
    loop {
        // Run each cluster alone, unless it is just as it was in the last round.
        let mut clusters = Vec::new();
        for (leader, members) in clustering.members(cells) {
            let alone = match earlier_runs.remove(&members) {
                Some(generations) => generations,
                None => run(rule, members, span, budget)?,
            };
            clusters.push(Cluster { leader, alone });
        }

        // Where they differ from the whole, some of them have affected each other.
        let Some(disagreement) = Disagreement::find(&clusters, &whole) else {
            return Ok(Some(clusters));
        };
        if !disagreement.join_causes(&clusters, &mut clustering) {
            return Ok(None);
        }
        let by_start = |cluster: Cluster| (cluster.alone[0].clone(), cluster.alone);
        earlier_runs = clusters.into_iter().map(by_start).collect();
    }
}

/// Generations 0 to `span` of `cells`.
fn run(
    rule: &Rule,
    cells: Vec<Cell>,
    span: usize,
    budget: &Budget,
) -> Result<Generations, Stopped> {
    let mut generations = vec![cells];
    for generation in 0..span {
        budget.check()?;
        generations.push(step(rule, &generations[generation]));
    }
    Ok(generations)
}

/// The most memory that taking so many cells apart needs, if their population has that `period`.
pub fn bytes_to_take_apart(cells: usize, period: usize) -> u64 {
    // The whole, its clusters, and their runs of the round before, with room for lists to grow.
    const COPIES: usize = 4;
    (cells * size_of::<Cell>() * COPIES * (span_to_watch(period) + 1)) as u64
}
