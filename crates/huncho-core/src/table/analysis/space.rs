//! The inputs of one or two grids as a finite space, and their rules as boxes in it.

use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::table::feel::{Kind, Scope, Unit, Value};
use crate::table::grid::{Admission, Axis, Column, Grid, Outcome};

/// Which values of a column are considered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those of its declared type, and of any other that a cell names, null included.
    Typed,
    /// All that the input admits.
    Everything,
}

/// One column. Its points are the classes that are considered, in order.
pub struct Dimension<'g> {
    pub name: &'g str,
    pub axis: Axis,
    pub points: Vec<Point>,
    /// Whether it holds strings, whose ranges mean little to a reader.
    pub is_textual: bool,
}

pub struct Point {
    pub class: usize,
    pub sample: Value<'static>,
    /// Whether it is within [`Reach::Typed`].
    pub typed: bool,
}

/// What a cell does along a dimension: the points at which its outcome changes, from point 0.
#[derive(PartialEq, Eq, Hash)]
pub struct Profile {
    pub dimension: usize,
    pub runs: Vec<(usize, Outcome)>,
    pub can_fault: bool,
    /// How many points it does not miss, and the range that they lie in.
    pub covered: usize,
    pub extent: Range<usize>,
}

impl Profile {
    fn new(dimension: usize, runs: Vec<(usize, Outcome)>, length: usize) -> Self {
        let ends = runs.iter().skip(1).map(|run| run.0).chain([length]);
        let (mut covered, mut extent) = (0, 0..0);
        for (&(start, _), end) in runs.iter().zip(ends).filter(|(run, _)| run.1 != Outcome::Miss) {
            extent = if covered == 0 { start } else { extent.start }..end;
            covered += end - start;
        }
        Self { dimension, can_fault: runs.iter().any(|run| run.1 == Outcome::Fault), runs, covered, extent }
    }
}

pub struct Shape {
    /// Which grid it is of.
    pub side: usize,
    pub rule: usize,
    /// Its cells in order, but for those that always match.
    pub profiles: Vec<usize>,
}

pub struct Side<'g> {
    pub grid: &'g Grid,
    /// The dimension of each of its columns.
    pub dimensions: Vec<usize>,
}

pub struct Space<'g> {
    pub sides: Vec<Side<'g>>,
    pub dimensions: Vec<Dimension<'g>>,
    pub profiles: Vec<Profile>,
    /// Side by side, and best rank first.
    pub shapes: Vec<Shape>,
}

impl<'g> Space<'g> {
    /// The dimensions are the columns of `grid`. Those of `other` must have the same names.
    pub fn new(grid: &'g Grid, other: Option<&'g Grid>, reach: Reach) -> Self {
        let mut sides = vec![Side { grid, dimensions: (0..grid.columns.len()).collect() }];
        if let Some(other) = other {
            let by_name: HashMap<&str, usize> = grid.columns.iter().map(|it| it.name.as_str()).zip(0..).collect();
            let dimensions = other.columns.iter().filter_map(|it| by_name.get(it.name.as_str()).copied()).collect();
            sides.push(Side { grid: other, dimensions });
        }
        let mut constants = vec![Vec::new(); grid.columns.len()];
        for (side, cell) in sides.iter().flat_map(|side| side.grid.cells.iter().map(move |cell| (side, cell))) {
            if let Some(found) = side.dimensions.get(cell.column).and_then(|&at| constants.get_mut(at)) {
                found.extend(cell.test.constants().unwrap_or_default());
            }
        }
        let columns = grid.columns.iter().zip(constants);
        let dimensions: Vec<_> =
            columns.map(|(column, constants)| Dimension::new(grid, column, constants, reach)).collect();

        let mut profiles = IndexSet::<Profile, foldhash::fast::RandomState>::default();
        let mut shapes = Vec::new();
        for (number, Side { grid, dimensions: of_column }) in sides.iter().enumerate() {
            let of_cell = grid.cells.iter().map(|cell| {
                let at = *of_column.get(cell.column)?;
                let dimension = dimensions.get(at)?;
                let runs = dimension.on_points(&dimension.axis.runs(&cell.test, grid.logic));
                (runs != [(0, Outcome::Match)])
                    .then(|| profiles.insert_full(Profile::new(at, runs, dimension.points.len())).0)
            });
            let of_cell: Vec<Option<usize>> = of_cell.collect();
            for &rule in &grid.ranked {
                let cells = grid.rules.get(rule).into_iter().flat_map(|it| &it.cells);
                shapes.push(Shape {
                    side: number,
                    rule,
                    profiles: cells.filter_map(|&it| *of_cell.get(it)?).collect(),
                });
            }
        }
        Self { sides, dimensions, profiles: profiles.into_iter().collect(), shapes }
    }

    /// The profiles of a shape's cells, in order.
    pub fn cells(&self, shape: usize) -> impl Iterator<Item = &Profile> {
        let profiles = self.shapes.get(shape).map_or(&[][..], |shape| &shape.profiles);
        profiles.iter().filter_map(|&profile| self.profiles.get(profile))
    }

    /// Whether every value falls into some class.
    pub fn is_total(&self) -> bool {
        self.dimensions.iter().all(|dimension| dimension.axis.is_total())
    }
}

impl<'g> Dimension<'g> {
    fn new(grid: &Grid, column: &'g Column, mut constants: Vec<&'g Value<'static>>, reach: Reach) -> Self {
        const DATE: Kind = Kind::Temporal(Unit::Date);
        let declared = column.allowed.as_ref().and_then(|test| Some((test, test.constants()?)));
        constants.extend(declared.iter().flat_map(|(_, constants)| constants));
        let named =
            constants.iter().map(|it| if column.kind == Some(DATE) && it.day().is_some() { DATE } else { it.kind() });
        let mut kinds = Vec::new();
        // DMN reads a bare 2031-04-02 as a subtraction. Its rule must not pass as one that numbers can reach.
        let is_slip = |kind: Kind| kind == Kind::Number && matches!(column.admission, Admission::Temporal(_));
        for kind in named.filter(|&kind| !is_slip(kind)).chain(column.kind) {
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        if kinds.iter().all(|&kind| kind == Kind::Null) {
            kinds.push(Kind::Text);
        }
        let axis = Axis::new(&constants);
        let scope = Scope::empty(grid.logic);
        let mut points = Vec::new();
        for (line, class) in axis.lines.iter().flat_map(|line| line.classes().map(move |class| (line, class))) {
            let Some(Some(sample)) = axis.samples.get(class) else { continue };
            let allowed =
                declared.as_ref().is_none_or(|(test, _)| sample.is_null() || test.holds(sample, &scope) == Ok(true));
            // A sample is whole if any number of its class is.
            let is_fraction = matches!(sample, Value::Number(number) if number.to_f64().fract().abs() > 0.0);
            let typed = kinds.contains(&line.kind) && allowed && !(column.is_integer && is_fraction);
            // An instant acts as its day, and the other kinds that are left out are found only in DMN.
            let foreign = !matches!(line.kind, Kind::Temporal(Unit::Instant | Unit::Time | Unit::Months));
            if (typed || reach == Reach::Everything && foreign)
                && column.admission.admit(sample.borrowed()).is_ok_and(|it| it.kind() == line.kind)
            {
                points.push(Point { class, sample: sample.clone(), typed });
            }
        }
        Self { name: &column.name, axis, points, is_textual: kinds.contains(&Kind::Text) }
    }

    /// Runs of classes as runs of points.
    fn on_points(&self, runs: &[(usize, Outcome)]) -> Vec<(usize, Outcome)> {
        let mut kept: Vec<(usize, Outcome)> = Vec::new();
        for &(class, outcome) in runs {
            let start = self.points.partition_point(|point| point.class < class);
            kept.pop_if(|last| last.0 == start);
            if start < self.points.len() && kept.last().is_none_or(|last| last.1 != outcome) {
                kept.push((start, outcome));
            }
        }
        kept
    }
}
