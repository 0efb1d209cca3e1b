//! The names that a design's ports and buses get in a circuit file.

use hashbrown::{HashMap, HashSet};

use crate::build::design::{Column, Design, NetId, Port};

/// A name with room left for a number after it.
const LONGEST: usize = 90;

/// The two parts of a name such as `sum[3]`.
pub fn split_index(name: &str) -> Option<(&str, u32)> {
    let (stem, index) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((stem, index.parse().ok()?))
}

/// `sum3` for `sum[3]`, and `_` for whatever else a name in a circuit cannot have.
pub fn spelled(name: &str) -> String {
    if let Some((stem, index)) = split_index(name).filter(|(stem, _)| !stem.ends_with(']')) {
        let gap = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        return format!("{}{gap}{index}", spelled(stem));
    }
    let allowed = |letter: char| {
        if letter.is_alphanumeric() || "-.'".contains(letter) { letter } else { '_' }
    };
    let start = if name.starts_with(|first: char| first.is_alphabetic() || allowed(first) == '_') {
        ""
    } else {
        "_"
    };
    start.chars().chain(name.chars().map(allowed).take(LONGEST)).collect()
}

/// A bus, by the nets of its bits from the highest down.
#[derive(Clone)]
pub struct NetBus {
    pub name: String,
    pub nets: Vec<NetId>,
}

/// The buses that the indices in the names of some `nets` make.
pub fn indexed_buses(design: &Design, nets: impl Iterator<Item = NetId>) -> Vec<NetBus> {
    let mut positions: HashMap<&str, usize> = HashMap::new();
    let mut buses: Vec<NetBus> = Vec::new();
    let parts = |net: NetId| split_index(&design.nets[net].name);
    for (net, (stem, _)) in nets.filter_map(|net| Some((net, parts(net)?))) {
        let position = *positions.entry(stem).or_insert(buses.len());
        if position == buses.len() {
            buses.push(NetBus { name: spelled(stem), nets: Vec::new() });
        }
        buses[position].nets.push(net);
    }
    for bus in &mut buses {
        bus.nets.sort_by_key(|&net| std::cmp::Reverse(parts(net).map(|(_, index)| index)));
    }
    buses
}

/// Gives a design its ports, each under a name of its own, and those `buses` that consist of them.
pub fn set_ports(design: &mut Design, inputs: &[NetId], outputs: &[NetId], buses: &[NetBus]) {
    let mut taken = HashSet::new();
    let mut free_name = |name: String| {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut names = std::iter::once(name.clone()).chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).expect("numbers never end")
    };
    let mut ports_of = |nets: &[NetId]| -> Vec<Port> {
        nets.iter()
            .map(|&net| Port { name: free_name(spelled(&design.nets[net].name)), net })
            .collect()
    };
    let [inputs, outputs] = [inputs, outputs].map(&mut ports_of);

    let mut columns_of = |ports: &[Port]| {
        let positions: HashMap<NetId, usize> = ports.iter().map(|port| port.net).zip(0..).collect();
        let mut columns = Vec::new();
        for bus in buses.iter().filter(|bus| bus.nets.len() <= u64::BITS as usize) {
            if let Some(ports) = bus.nets.iter().map(|net| positions.get(net).copied()).collect() {
                columns.push(Column { name: free_name(bus.name.clone()), ports, is_bus: true });
            }
        }
        let in_buses: HashSet<usize> =
            columns.iter().flat_map(|column| column.ports.clone()).collect();
        let loose = ports.iter().enumerate().filter(|(index, _)| !in_buses.contains(index));
        columns.extend(loose.map(|(index, port)| Column {
            name: port.name.clone(),
            ports: vec![index],
            is_bus: false,
        }));
        columns.sort_by_key(|column| column.ports.iter().copied().min());
        columns
    };
    design.input_columns = columns_of(&inputs);
    design.output_columns = columns_of(&outputs);
    design.inputs = inputs;
    design.outputs = outputs;
}

/// The nets of a circuit file by name, in any letter case. `a[3]` and `a3` are one.
#[derive(Default)]
pub struct Scope {
    nets: HashMap<String, NetId>,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<NetId> {
        self.nets.get(&spelled(name).to_lowercase()).copied()
    }

    /// It is added if it is new.
    pub fn net(
        &mut self,
        design: &mut Design,
        name: &str,
        spot: &crate::build::design::Spot,
    ) -> NetId {
        let net = *self
            .nets
            .entry(spelled(name).to_lowercase())
            .or_insert_with(|| design.add_net(name, spot, None));
        if split_index(name).is_some() {
            name.clone_into(&mut design.nets[net].name);
        }
        net
    }
}
