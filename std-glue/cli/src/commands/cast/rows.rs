//! The rows that `cast` prints.

use std::io::{self, Write};

use hitscan::Hit;

use crate::output::{Float, Point, Stdout};

const HEADER: &str = "query,hit,t,x,y,z,nx,ny,nz,part,primitive,front,material";

pub struct Rows<'a> {
    pub material: &'a dyn Fn(&Hit) -> Option<u32>,
    pub with_depth: bool,
}

impl Rows<'_> {
    pub fn header(&self, out: &mut Stdout) -> io::Result<()> {
        writeln!(out, "{HEADER}{}", if self.with_depth { ",depth" } else { "" })
    }

    /// A row with nothing after `hit`.
    pub fn bare(&self, out: &mut Stdout, query: usize, hit: bool) -> io::Result<()> {
        let depth = if self.with_depth { "," } else { "" };
        writeln!(out, "{query},{},,,,,,,,,,,{depth}", u8::from(hit))
    }

    pub fn hits(&self, out: &mut Stdout, query: usize, hits: &[Hit]) -> io::Result<()> {
        if hits.is_empty() {
            return self.bare(out, query, false);
        }
        for hit in hits {
            let (t, point, normal) = (Float(hit.t), Point(hit.point), Point(hit.normal));
            let (part, primitive, front) = (hit.part, hit.primitive, u8::from(hit.front_face));
            write!(out, "{query},1,{t},{point},{normal},{part},{primitive},{front},")?;
            if let Some(material) = (self.material)(hit) {
                write!(out, "{material}")?;
            }
            if self.with_depth {
                write!(out, ",{}", Float(hit.depth))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
