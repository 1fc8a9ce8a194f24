//! Narrowing a grid map's floor: to the cells where an agent fits, and to the region that random cases come from.

use anyhow::{Result, bail, ensure};

use crate::algorithms::grid::{Cell, Corners, Map, Regions};

/// The map for `agent_radius`. It blocks each cell whose centre is within `radius` of the centre of a wall.
pub fn for_agent(map: Map, radius: Option<f64>) -> Result<Map> {
    let Some(radius) = radius else { return Ok(map) };
    let eroded = map.eroded(radius);
    ensure!(
        eroded.cells().any(|cell| eroded.is_free(cell)),
        "an agent with a radius of {radius} fits nowhere on the map; the radius is counted in cells"
    );
    Ok(eroded)
}

/// The map for `region`, in which only the region of the cell at `position` is free.
pub fn region_around(map: &Map, position: &[usize]) -> Result<Map> {
    let &[x, y] = position else { bail!("a region is named by one of its cells, as [x, y]") };
    let (width, height) = (map.width(), map.height());
    ensure!(x < width.into() && y < height.into(), "({x}, {y}) is not a cell of this {width} x {height} map");
    let cell = Cell::new(x as u16, y as u16);
    ensure!(map.is_free(cell), "{cell} is a blocked cell; x is the column, and (0, 0) is the top left");

    let regions = Regions::new(map, Corners::Solid);
    ensure!(
        regions.containing(cell).len() > 1,
        "{cell} is alone in its region, so no case can be drawn there"
    );
    Ok(map.with_regions(&regions, |region| regions.are_connected(region[0], cell)))
}
