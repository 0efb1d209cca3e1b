//! The Berkeley Logic Interchange Format, as Yosys and ABC write it.
//!
//! The first model is the design, and the models that it uses are written out in it. One period of the
//! circuit stands for one edge of the clock, so the clock itself is no input.

use hashbrown::{HashMap, HashSet};

use super::names::{indexed_buses, set_ports};
use super::{MOST_NETS, MOST_PORTS, NETS_LIMIT, PORTS_LIMIT};
use crate::build::design::{Cube, Design, Driver, Fault, Function, NetId, Spot};
use crate::document::text::NumberedText;

const DEEPEST: usize = 64;
/// The words that may be read, with those of a model counted each time that it is used.
const MOST_WORDS: usize = 10_000_000;

#[derive(Clone)]
struct Word<'a> {
    text: &'a str,
    spot: Spot,
}

/// A line, with those that a backslash joins to it. It has at least one word.
type Statement<'a> = Vec<Word<'a>>;

/// The nets of one use of a model, by their names in it.
type Nets<'a> = HashMap<&'a str, NetId>;

/// What makes a register take its next value.
#[derive(Clone)]
struct ClockEdge {
    net: NetId,
    is_rising: bool,
    spot: Spot,
}

struct Reader<'a> {
    models: HashMap<&'a str, &'a [Statement<'a>]>,
    design: &'a mut Design,
    edges: Vec<ClockEdge>,
    /// Whether there is a register of which the file cannot say how it starts.
    has_cells: bool,
    words_left: usize,
}

pub fn resembles(text: &NumberedText) -> bool {
    let mut lines = text.numbers().map(|line| text.line(line).trim_start());
    lines
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .is_some_and(|line| line.starts_with('.'))
}

fn statements(text: &NumberedText) -> Vec<Statement<'_>> {
    let mut statements = vec![Vec::new()];
    for line in text.numbers() {
        let whole = text.line(line);
        let code = whole.split('#').next().unwrap_or("").trim_end();
        let words = code.trim_end_matches('\\').split_whitespace().map(|word| {
            let start = word.as_ptr().addr() - whole.as_ptr().addr();
            Word { text: word, spot: Spot { line, span: start..start + word.len() } }
        });
        statements.last_mut().expect("there is one").extend(words);
        if !code.ends_with('\\') {
            statements.push(Vec::new());
        }
    }
    statements.retain(|statement| !statement.is_empty());
    statements
}

pub fn read(
    text: &NumberedText,
    design: &mut Design,
    comments: &mut Vec<String>,
    notes: &mut Vec<String>,
) -> Result<(), Fault> {
    let statements = statements(text);
    let models: Vec<&[Statement<'_>]> =
        statements.chunk_by(|_, next| next[0].text != ".model").collect();
    let name_of = |model: &[Statement<'_>]| {
        model[0].get(1).filter(|_| model[0][0].text == ".model").map(|word| word.text.to_owned())
    };
    let top = models[0];
    design.heading = top[0][0].spot.clone();
    comments.push(format!("Built from the BLIF model {}", name_of(top).unwrap_or_default()));

    let named = models
        .iter()
        .filter(|model| name_of(model).is_some())
        .map(|&model| (model[0][1].text, model));
    let mut reader = Reader {
        models: named.collect(),
        design,
        edges: Vec::new(),
        has_cells: false,
        words_left: MOST_WORDS,
    };
    let mut nets = Nets::new();
    let mut ports = [Vec::new(), Vec::new()];
    for (side, keyword) in ports.iter_mut().zip([".inputs", ".outputs"]) {
        for word in top
            .iter()
            .filter(|statement| statement[0].text == keyword)
            .flat_map(|statement| &statement[1..])
        {
            let net = reader.net(&mut nets, word);
            if keyword == ".inputs" {
                reader.design.drive(net, &word.spot, Driver::Input)?;
            }
            side.push(net);
        }
    }
    let [mut inputs, outputs] = ports;
    if inputs.len() + outputs.len() > MOST_PORTS {
        return Err(reader.design.heading.limit(PORTS_LIMIT));
    }
    reader.model(top, &mut nets, 0)?;
    if outputs.is_empty() {
        return Err(reader.design.heading.fault("the model has no `.outputs`"));
    } else if reader.has_cells {
        notes.push("BLIF does not say how Yosys's own flip-flops start, so they start at 0; `dffunmap` keeps their values".into());
    }

    let order = reader.design.order_for(outputs.iter().copied())?;
    if let Some(clock) = reader.clock(&order)? {
        inputs.retain(|&net| net != clock);
    }
    let Reader { design, .. } = reader;
    design.order = order;
    let buses =
        [&inputs, &outputs].map(|side| indexed_buses(design, side.iter().copied())).concat();
    set_ports(design, &inputs, &outputs, &buses);
    Ok(())
}

impl<'a> Reader<'a> {
    fn net(&mut self, nets: &mut Nets<'a>, word: &Word<'a>) -> NetId {
        *nets.entry(word.text).or_insert_with(|| self.design.add_net(word.text, &word.spot, None))
    }

    fn model(
        &mut self,
        statements: &[Statement<'a>],
        nets: &mut Nets<'a>,
        depth: usize,
    ) -> Result<(), Fault> {
        // The rows of a cover go with the statement above them.
        for group in statements.chunk_by(|_, next| !next[0].text.starts_with('.')) {
            let (keyword, words) = group[0].split_first().expect("a statement has a word");
            let left = self.words_left.checked_sub(group.iter().map(Vec::len).sum());
            self.words_left = left
                .filter(|_| self.design.nets.len() <= MOST_NETS)
                .ok_or_else(|| keyword.spot.limit(NETS_LIMIT))?;
            match (keyword.text, &group[1..]) {
                (".names", rows) => self.cover(keyword, words, rows, nets)?,
                (".end" | ".exdc", _) => break,
                (_, [row, ..]) => {
                    return Err(row[0].spot.fault(
                        "expected a line that starts with a dot, or a `.names` above this row",
                    ));
                }
                (".latch", _) => self.latch(keyword, words, nets)?,
                (".subckt" | ".gate", _) => self.instance(keyword, words, nets, depth)?,
                (".conn", _) => self.cover(
                    keyword,
                    words,
                    &[vec![Word { text: "1", ..keyword.clone() }; 2]],
                    nets,
                )?,
                (
                    ".model" | ".inputs" | ".outputs" | ".clock" | ".attr" | ".param" | ".cname",
                    _,
                ) => {}
                (other, _)
                    if ["delay", "arrival", "required", "load", "drive", "area", "slope"]
                        .iter()
                        .any(|it| other.contains(it)) => {}
                (other, _) => {
                    return Err(keyword.spot.fault(format!(
                        "`{other:.40}` is not read; expected `.names`, `.latch` or `.subckt`"
                    )));
                }
            }
        }
        Ok(())
    }

    fn cover(
        &mut self,
        keyword: &Word<'a>,
        words: &[Word<'a>],
        rows: &[Statement<'a>],
        nets: &mut Nets<'a>,
    ) -> Result<(), Fault> {
        let (output, inputs) = words
            .split_last()
            .ok_or_else(|| keyword.spot.fault("expected `.names INPUT... OUTPUT`"))?;
        if inputs.len() > u64::BITS as usize {
            return Err(keyword.spot.limit("64 inputs in a cover"));
        }

        // The rows list either where it is 1 or where it is 0.
        let listed = rows.first().and_then(|row| row.last()).map_or("1", |word| word.text);
        let cube_of = |row: &Statement<'_>| {
            let cube = match &row[..] {
                [value] if inputs.is_empty() && value.text == listed => Some(Cube::default()),
                [cube, value] if cube.text.len() == inputs.len() && value.text == listed => {
                    Cube::of(cube.text)
                }
                _ => None,
            };
            let expected = format!(
                "expected {} of `0`, `1` or `-`, and then the same 0 or 1 as in the other rows",
                inputs.len()
            );
            cube.filter(|_| ["0", "1"].contains(&listed)).ok_or_else(|| row[0].spot.fault(expected))
        };
        let ones = rows.iter().map(cube_of).collect::<Result<_, Fault>>()?;
        let inputs = inputs.iter().map(|word| self.net(nets, word)).collect();
        let mut function = Function { inputs, ones, zeros: None };
        if listed == "0" {
            let opposite = self.design.add_net("", &output.spot, Some(Driver::Function(function)));
            function = Function {
                inputs: vec![opposite],
                ones: vec![Cube::default().with(0, false)],
                zeros: None,
            };
        }
        let net = self.net(nets, output);
        self.design.drive(net, &output.spot, Driver::Function(function))
    }

    fn latch(
        &mut self,
        keyword: &Word<'a>,
        words: &[Word<'a>],
        nets: &mut Nets<'a>,
    ) -> Result<(), Fault> {
        let (input, output, control, start) = match words {
            [input, output, start @ ..] if start.len() <= 1 => (input, output, None, start.first()),
            [input, output, kind, clock, start @ ..] if start.len() <= 1 => {
                (input, output, Some((kind, clock)), start.first())
            }
            _ => {
                return Err(keyword
                    .spot
                    .fault("expected `.latch INPUT OUTPUT [re|fe CLOCK] [START]`"));
            }
        };
        if let Some(start) = start.filter(|start| !["0", "1", "2", "3"].contains(&start.text)) {
            return Err(start
                .spot
                .fault("expected 0 or 1 to start with, or 2 or 3 if that does not matter"));
        }
        match control {
            Some((kind, _)) if !["re", "fe"].contains(&kind.text) => {
                return Err(kind.spot.fault("only registers that take their value at an edge of the clock are built: `re` or `fe`"));
            }
            Some((kind, clock)) if clock.text != "NIL" => {
                let net = self.net(nets, clock);
                self.edges.push(ClockEdge {
                    net,
                    is_rising: kind.text == "re",
                    spot: clock.spot.clone(),
                });
            }
            _ => {}
        }
        let [next, net] = [input, output].map(|word| self.net(nets, word));
        self.design.drive(
            net,
            &output.spot,
            Driver::Register { next, start: start.is_some_and(|start| start.text == "1") },
        )
    }

    fn instance(
        &mut self,
        keyword: &Word<'a>,
        words: &[Word<'a>],
        nets: &mut Nets<'a>,
        depth: usize,
    ) -> Result<(), Fault> {
        let (name, pairs) = words
            .split_first()
            .ok_or_else(|| keyword.spot.fault("expected `.subckt MODEL PORT=NET...`"))?;
        let mut joined = Nets::new();
        for pair in pairs {
            let (port, net) =
                pair.text.split_once('=').ok_or_else(|| pair.spot.fault("expected `PORT=NET`"))?;
            joined.insert(port, self.net(nets, &Word { text: net, spot: pair.spot.clone() }));
        }
        match self.models.get(name.text) {
            Some(_) if depth == DEEPEST => Err(name.spot.limit("64 models within models")),
            Some(model) => self.model(model, &mut joined, depth + 1),
            None => self.flip_flop(name, &joined),
        }
    }

    /// One of Yosys's cells, such as `$_SDFFE_PN0P_`. The letters say when its clock, its reset and its
    /// enable act, and the digit what it is reset to.
    fn flip_flop(&mut self, name: &Word<'a>, joined: &Nets<'a>) -> Result<(), Fault> {
        let spot = &name.spot;
        let parts =
            name.text.strip_prefix("$_").and_then(|rest| rest.strip_suffix('_')?.split_once('_'));
        let (clock, reset, enable) = match parts.map(|(kind, letters)| (kind, letters.as_bytes())) {
            Some(("DFF", &[clock])) => (clock, None, None),
            Some(("DFFE", &[clock, enable])) => (clock, None, Some(enable)),
            Some(("SDFF", &[clock, reset, value])) => (clock, Some((reset, value)), None),
            Some(("SDFFE" | "SDFFCE", &[clock, reset, value, enable])) => {
                (clock, Some((reset, value)), Some(enable))
            }
            _ => {
                let advice =
                    "in Yosys, run `synth -flatten; async2sync; dffunmap` before `write_blif`";
                return Err(
                    spot.fault(format!("the file has no model `{:.60}`; {advice}", name.text))
                );
            }
        };
        let port = |port: &str| {
            joined
                .get(port)
                .copied()
                .ok_or_else(|| spot.fault(format!("its port `{port}` is not joined")))
        };
        let [net, mut next] = [port("Q")?, port("D")?];
        let enabled = |design: &mut Design, letter: u8, next: NetId| {
            let rows = if letter == b'P' { ["11-", "0-1"] } else { ["01-", "1-1"] };
            Ok(design.add_function(&[port("E")?, next, net], &rows, spot))
        };

        // An enable holds back the reset only in the cell whose name says so.
        let enable_comes_last = name.text.contains("CE_");
        if let Some(letter) = enable.filter(|_| !enable_comes_last) {
            next = enabled(self.design, letter, next)?;
        }
        if let Some((letter, value)) = reset {
            let [active, idle] = if letter == b'P' { ["1-", "01"] } else { ["0-", "11"] };
            let rows: &[&str] = if value == b'1' { &[active, idle] } else { &[idle] };
            next = self.design.add_function(&[port("R")?, next], rows, spot);
        }
        if let Some(letter) = enable.filter(|_| enable_comes_last) {
            next = enabled(self.design, letter, next)?;
        }
        self.has_cells = true;
        self.edges.push(ClockEdge {
            net: port("C")?,
            is_rising: clock == b'P',
            spot: spot.clone(),
        });
        self.design.drive(net, spot, Driver::Register { next, start: false })
    }

    /// The one input that all the registers go by, if they name any. `used` are the nets that matter.
    fn clock(&self, used: &[NetId]) -> Result<Option<NetId>, Fault> {
        let nets = &self.design.nets;
        let origin = |mut net: NetId| {
            // A cover that only copies gives a net another name.
            for _ in 0..DEEPEST {
                match &nets[net].driver {
                    Some(Driver::Function(Function { inputs, ones, .. }))
                        if inputs.len() == 1 && matches!(ones[..], [Cube { value: 1, .. }]) =>
                    {
                        net = inputs[0]
                    }
                    _ => break,
                }
            }
            net
        };
        let Some(first) = self.edges.first() else { return Ok(None) };
        let clock = origin(first.net);
        let used: HashSet<&NetId> = used.iter().collect();
        if let Some(other) = self
            .edges
            .iter()
            .find(|edge| origin(edge.net) != clock || edge.is_rising != first.is_rising)
        {
            Err(other.spot.fault(format!(
                "all registers have to go by one edge of one clock, as that of line {} does",
                first.spot.line
            )))
        } else if !matches!(nets[clock].driver, None | Some(Driver::Input)) {
            Err(first.spot.fault(
                "the clock has to be an input; give the register an enable in place of gating it",
            ))
        } else if used.contains(&clock) {
            Err(first.spot.fault("the clock is also used as a signal, which a period of the circuit has no place for"))
        } else {
            Ok(Some(clock))
        }
    }
}
