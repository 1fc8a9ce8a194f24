//! Flags that several groups of commands share.

use clap::Args;
use clap::builder::FalseyValueParser;

use crate::maps::movingai::{MapCache, Network};
use crate::present::dashboard::{Colours, Theme};

#[derive(Args, Clone, Copy)]
pub struct NetworkFlags {
    /// Never use the network
    #[arg(long, env = "EXP_OFFLINE", value_parser = FalseyValueParser::new())]
    pub offline: bool,
}

impl NetworkFlags {
    /// The cache of Moving AI maps. Its network policy is `default`, unless `--offline` is set.
    pub fn store(self, default: Network) -> MapCache {
        MapCache::from_environment(if self.offline { Network::Offline } else { default })
    }
}

#[derive(Args, Clone, Copy)]
pub struct DisplayFlags {
    /// Draw with ASCII characters only
    #[arg(long)]
    pub ascii: bool,
    /// How many colours to use [default: 256, unless NO_COLOR or TERM says otherwise]
    #[arg(long, alias = "colors", value_name = "N")]
    pub colours: Option<Colours>,
}

impl DisplayFlags {
    pub fn theme(self) -> Theme {
        Theme::new(self.colours, self.ascii)
    }
}
