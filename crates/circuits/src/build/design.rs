//! What a source asks for: named signals, each an input, a register or a function of others.
//!
//! It is also evaluated just as it was written, which gives the answers that the circuit is held to.

use std::ops::Range;

use crate::Problem;

/// An index into a design's nets.
pub type NetId = usize;

/// Some bytes of a line of the source.
#[derive(Clone, Default)]
pub struct Spot {
    pub line: usize,
    pub span: Range<usize>,
}

pub struct Fault {
    pub spot: Spot,
    pub problem: Problem,
}

impl Spot {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { spot: self.clone(), problem: Problem::Design(message.into()) }
    }

    pub fn limit(&self, limit: &'static str) -> Fault {
        Fault { spot: self.clone(), problem: Problem::Limit(limit) }
    }
}

/// The rows in which the inputs of `care` have the bits of `value`. Bit `n` is the function's input `n`.
#[derive(Clone, Copy, Default)]
pub struct Cube {
    pub care: u64,
    pub value: u64,
}

impl Cube {
    /// From a text such as `1-0`.
    pub fn of(text: &str) -> Option<Self> {
        text.bytes().enumerate().try_fold(Self::default(), |cube, (input, symbol)| match symbol {
            b'0' | b'1' => Some(cube.with(input, symbol == b'1')),
            b'-' => Some(cube),
            _ => None,
        })
    }

    pub fn with(self, input: usize, bit: bool) -> Self {
        Self { care: self.care | 1 << input, value: self.value | u64::from(bit) << input }
    }

    /// Each input that it cares about, and the bit that it asks of it.
    pub fn literals(self) -> impl Iterator<Item = (usize, bool)> {
        let inputs = 0..(u64::BITS - self.care.leading_zeros()) as usize;
        inputs
            .filter(move |input| self.care >> input & 1 == 1)
            .map(move |input| (input, self.value >> input & 1 == 1))
    }
}

pub struct Function {
    /// Up to 64.
    pub inputs: Vec<NetId>,
    pub ones: Vec<Cube>,
    /// Where it is 0, if it does not matter elsewhere. Otherwise it is 0 wherever it is not 1.
    pub zeros: Option<Vec<Cube>>,
}

pub enum Driver {
    Input,
    /// It has what `next` had a period ago.
    Register {
        next: NetId,
        start: bool,
    },
    Function(Function),
}

pub struct Net {
    /// Empty for a part of an expression.
    pub name: String,
    /// Where it is driven, or else where it is first used.
    pub spot: Spot,
    pub driver: Option<Driver>,
}

/// An input or a probe of the circuit.
pub struct Port {
    pub name: String,
    pub net: NetId,
}

/// A name in a test: a bus, or a port that is in none.
#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// Indices among the inputs or among the outputs, the highest bit first.
    pub ports: Vec<usize>,
    pub is_bus: bool,
}

#[derive(Default)]
pub struct Design {
    /// What is blamed for a fault of the whole.
    pub heading: Spot,
    pub nets: Vec<Net>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub input_columns: Vec<Column>,
    pub output_columns: Vec<Column>,
    /// The segments of each, from `a` to `g`.
    pub digits: Vec<[NetId; 7]>,
    /// The nets that matter, each function after its inputs.
    pub order: Vec<NetId>,
}

impl Design {
    pub fn add_net(&mut self, name: &str, spot: &Spot, driver: Option<Driver>) -> NetId {
        self.nets.push(Net { name: name.to_owned(), spot: spot.clone(), driver });
        self.nets.len() - 1
    }

    /// A net without a name that is 1 in these `rows` of some `inputs`.
    pub fn add_function(&mut self, inputs: &[NetId], rows: &[&str], spot: &Spot) -> NetId {
        let ones = rows.iter().map(|row| Cube::of(row).expect("it is a cube")).collect();
        self.add_net(
            "",
            spot,
            Some(Driver::Function(Function { inputs: inputs.to_vec(), ones, zeros: None })),
        )
    }

    pub fn drive(&mut self, net: NetId, spot: &Spot, driver: Driver) -> Result<(), Fault> {
        let Net { name, spot: known, driver: own } = &mut self.nets[net];
        match own {
            Some(Driver::Input) => {
                Err(spot.fault(format!("`{name}` is an input, by line {}", known.line)))
            }
            Some(_) => {
                Err(spot.fault(format!("`{name}` is already driven, by line {}", known.line)))
            }
            None => {
                *own = Some(driver);
                *known = spot.clone();
                Ok(())
            }
        }
    }

    /// The registers that matter, each with the net that it takes and its first value.
    pub fn registers(&self) -> impl Iterator<Item = (NetId, NetId, bool)> {
        self.order.iter().filter_map(|&net| match self.nets[net].driver {
            Some(Driver::Register { next, start }) => Some((net, next, start)),
            _ => None,
        })
    }

    /// The nets that the outputs and the digits show.
    pub fn shown(&self) -> impl Iterator<Item = NetId> {
        self.outputs.iter().map(|port| port.net).chain(self.digits.iter().flatten().copied())
    }

    /// The nets that some `roots` depend on, in an order in which they can be worked out.
    pub fn order_for(&self, roots: impl Iterator<Item = NetId>) -> Result<Vec<NetId>, Fault> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            Unseen,
            OnTheWay,
            Done,
        }
        let mut marks = vec![Mark::Unseen; self.nets.len()];
        let mut order = Vec::new();
        let mut roots: Vec<NetId> = roots.collect();
        roots.reverse();
        while let Some(root) = roots.pop() {
            // Each net on the way down, with how many of its inputs have been tried.
            let mut way = vec![(root, 0)];
            while let Some(&(net, tried)) = way.last() {
                let inputs: &[NetId] = match &self.nets[net].driver {
                    None => return Err(self.undriven(net)),
                    Some(Driver::Function(function)) => &function.inputs,
                    Some(_) => &[],
                };
                if marks[net] == Mark::Done {
                    way.pop();
                } else if let Some(&input) = inputs.get(tried) {
                    marks[net] = Mark::OnTheWay;
                    if marks[input] == Mark::OnTheWay {
                        return Err(self.looped(
                            way.iter().map(|&(net, _)| net).skip_while(|&net| net != input),
                        ));
                    }
                    *way.last_mut().expect("it has this net") = (net, tried + 1);
                    way.push((input, 0));
                } else {
                    marks[net] = Mark::Done;
                    order.push(net);
                    if let Some(Driver::Register { next, .. }) = self.nets[net].driver {
                        roots.push(next);
                    }
                }
            }
        }
        Ok(order)
    }

    fn undriven(&self, net: NetId) -> Fault {
        let Net { name, spot, .. } = &self.nets[net];
        let driven =
            self.nets.iter().filter(|net| net.driver.is_some()).map(|net| net.name.as_str());
        spot.fault(match plansza_host::suggest(name, driven.filter(|name| name.len() > 1)) {
            Some(near) => format!("nothing drives `{name}`; did you mean `{near}`?"),
            None => format!("nothing drives `{name}`; make it an input, or say what it is"),
        })
    }

    fn looped(&self, nets: impl Iterator<Item = NetId>) -> Fault {
        const MOST_SHOWN: usize = 6;
        let named: Vec<&Net> =
            nets.map(|net| &self.nets[net]).filter(|net| !net.name.is_empty()).collect();
        let others: Vec<String> =
            named[1..].iter().take(MOST_SHOWN).map(|net| format!("`{}`", net.name)).collect();
        let way = if others.is_empty() {
            String::new()
        } else {
            format!(" by way of {}", others.join(", "))
        };
        let Net { name, spot, .. } = named[0];
        spot.fault(format!("`{name}` depends on itself{way}, in a loop with no register; `next {name} = ...` makes it one"))
    }
}

/// A signal in 64 runs at once. In a run that has neither bit, it does not matter.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    pub ones: u64,
    pub zeros: u64,
}

impl Bits {
    fn known(ones: u64) -> Self {
        Self { ones, zeros: !ones }
    }

    fn where_it_is(self, bit: bool) -> u64 {
        if bit { self.ones } else { self.zeros }
    }

    pub fn in_run(self, run: usize) -> Option<bool> {
        ((self.ones | self.zeros) >> run & 1 == 1).then_some(self.ones >> run & 1 == 1)
    }
}

/// 64 runs of a design, one period after another.
pub struct Evaluation<'a> {
    design: &'a Design,
    values: Vec<Bits>,
}

impl<'a> Evaluation<'a> {
    pub fn new(design: &'a Design) -> Self {
        let mut values = vec![Bits::default(); design.nets.len()];
        for (net, _, start) in design.registers() {
            values[net] = Bits::known(if start { u64::MAX } else { 0 });
        }
        Self { design, values }
    }

    /// The outputs in the coming period, for a word of each input.
    pub fn step(&mut self, inputs: &[u64]) -> Vec<Bits> {
        let design = self.design;
        for (port, &word) in design.inputs.iter().zip(inputs) {
            self.values[port.net] = Bits::known(word);
        }
        for &net in &design.order {
            if let Some(Driver::Function(function)) = &design.nets[net].driver {
                self.values[net] = self.value_of(function);
            }
        }
        let outputs = design.outputs.iter().map(|port| self.values[port.net]).collect();
        let taken: Vec<(NetId, Bits)> =
            design.registers().map(|(net, next, _)| (net, self.values[next])).collect();
        taken.into_iter().for_each(|(net, bits)| self.values[net] = bits);
        outputs
    }

    fn value_of(&self, Function { inputs, ones, zeros }: &Function) -> Bits {
        let runs_with = |(input, bit): (usize, bool)| self.values[inputs[input]].where_it_is(bit);
        let inside = |cube: &Cube| {
            let narrowed =
                |runs: u64, literal| Some(runs & runs_with(literal)).filter(|&runs| runs != 0);
            cube.literals().try_fold(u64::MAX, narrowed).unwrap_or(0)
        };
        let outside = |cube: &Cube| {
            cube.literals().fold(0, |runs, (input, bit)| runs | runs_with((input, !bit)))
        };
        let inside_any = |cubes: &[Cube]| cubes.iter().fold(0, |runs, cube| runs | inside(cube));
        let zeros = match zeros {
            Some(zeros) => inside_any(zeros),
            None => ones.iter().fold(u64::MAX, |runs, cube| runs & outside(cube)),
        };
        Bits { ones: inside_any(ones), zeros }
    }
}
