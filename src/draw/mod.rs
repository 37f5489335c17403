//! Pictures. A [`Graph`] is laid out by Graphviz; a [`Scene`] has its places already.

mod curve;
mod difference;
mod graph;
mod graphviz;
mod layered;
mod machine;
mod order;
mod scene;
mod spacetime;
mod text;
mod timeline;

pub use curve::curve;
pub use difference::difference;
pub use graph::{Graph, Mark};
pub use machine::MachineView;
pub use order::{Member, inclusion_order};
pub use scene::Scene;
pub use spacetime::spacetime;
pub use text::{dot_escaped, is_xml_character, xml_escaped};
pub use timeline::{Change, timeline};

use crate::base::{Budget, Failure};

/// The formats that a drawing can be laid out in. Each is also its file's extension.
pub const IMAGE_FORMATS: [&str; 3] = ["svg", "png", "pdf"];

pub enum Drawing {
    Graph(Graph),
    Scene(Scene),
}

impl Drawing {
    pub fn to_dot(&self) -> String {
        match self {
            Drawing::Graph(graph) => graph.to_dot(),
            Drawing::Scene(scene) => scene.to_dot(),
        }
    }

    /// The bytes of an image in one of [`IMAGE_FORMATS`]. [`Failure::Invalid`] says why Graphviz
    /// gave none.
    pub fn to_image(&self, budget: &Budget, format: &str) -> Result<Vec<u8>, Failure> {
        let engines = match self {
            Drawing::Scene(scene) if format == "svg" => return Ok(scene.to_svg().into()),
            Drawing::Scene(_) => graphviz::PLACED,
            Drawing::Graph(graph) => graphviz::engines_for(graph),
        };
        let image = graphviz::run(budget, engines, &self.to_dot(), format)?;
        match (image, self) {
            (Some(image), _) => Ok(image),
            (None, Drawing::Graph(graph)) if format == "svg" && layered::is_small(graph) => {
                Ok(layered::lay_out(graph).to_svg().into())
            }
            (None, _) => Err(graphviz::HOW_TO_INSTALL.into()),
        }
    }
}

impl From<Graph> for Drawing {
    fn from(graph: Graph) -> Drawing {
        Drawing::Graph(graph)
    }
}

impl From<Scene> for Drawing {
    fn from(scene: Scene) -> Drawing {
        Drawing::Scene(scene)
    }
}
