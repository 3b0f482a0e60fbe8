//! What the studio knows of the game, and what it has asked of it. All pages share it.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::time::{Duration, Instant};

use ronwood::tools::Moment;
use ronwood::tools::debug::{
    self, Address, AgentRow, FromGame, Hit, Message, Reload, Request, Scope, TreeRow, WATCH_LIMIT,
    line,
};
use ronwood::{AgentId, Entity};

use super::agents::{Agent, Listing, Names};
use super::breakpoints::Breakpoint;
use super::files::GameFiles;
use super::history::Group;
use super::outline::Outlines;
use super::watch::{News, SharedRecord};

/// How long the game may take to answer.
pub const ANSWER_TIME: Duration = Duration::from_secs(5);
/// The time between two listings of the agents.
const LIST_TIME: Duration = Duration::from_secs(1);
/// A game that is not held, and has had no tick for this long, is paused, over or stuck.
const STILL_TIME: Duration = Duration::from_secs(2);
/// How long a game stays held with no page open, so that one can be reloaded.
const GRACE: Duration = Duration::from_secs(3);

pub struct Watch {
    /// What a page calls it, also after a restart of the game.
    pub number: u64,
    pub agent: Agent,
    pub record: SharedRecord,
    /// `None` until its first trace on this connection begins.
    feed: Option<SyncSender<News>>,
    /// Whether only a hit has picked it.
    is_automatic: bool,
}

/// What an answer of the game's is for.
enum Asked {
    /// The user's search, or else one for a missing agent.
    List {
        is_search: bool,
    },
    /// The entity of the agent with this name.
    Entity(String, Sender<Entity>),
    Watch(u64),
    /// The path of the tree.
    Reload(String),
    Caller(Sender<Result<(), String>>),
}

/// What has come of the last reload of a tree.
pub enum Reloaded {
    Done(Reload),
    Refused(String),
}

#[derive(Default)]
pub struct Session {
    /// Counts the times that the user has attached or detached.
    pub attachment: u64,
    pub address: Option<Address>,
    /// Why it is not connected.
    pub trouble: String,
    /// Counts the connections.
    pub connection: u64,
    game: Option<Sender<String>>,
    pub now: Moment,
    pub is_held: bool,
    /// When it last told of a tick, a hold or going on.
    changed_at: Option<Instant>,
    /// Why it holds, and a number that is new with each such stop.
    pub hits: (u64, Vec<Hit>),
    pub listing: Listing,
    /// False from a reload until the next listing.
    pub are_trees_current: bool,
    pub names: Names,
    pub watches: Vec<Watch>,
    pub breakpoints: Vec<Breakpoint>,
    /// By the tree's path, each with a number that is new.
    pub reloads: BTreeMap<String, (u64, Reloaded)>,
    /// The game's trees that run other text than is saved, each with the first such file.
    pub outdated: BTreeMap<String, String>,
    pub files: GameFiles,
    pub outlines: Outlines,
    /// As the game has them.
    sent_breakpoints: Vec<debug::Breakpoint>,
    asked: HashMap<u64, Asked>,
    last_number: u64,
    listed_at: Option<Instant>,
    /// The names that are still to be searched for after this listing.
    to_find: Vec<String>,
    /// Since when no page has been open.
    alone_since: Option<Instant>,
}

/// The connection.
impl Session {
    /// With no address it detaches. The breakpoints stay.
    pub fn attach(&mut self, address: Option<Address>) -> u64 {
        self.disconnect(String::new());
        self.watches.clear();
        (self.address, self.attachment) = (address, self.attachment + 1);
        self.attachment
    }

    pub fn is_connected(&self) -> bool {
        self.game.is_some()
    }

    pub fn is_still(&self) -> bool {
        !self.is_held && self.changed_at.is_some_and(|at| at.elapsed() > STILL_TIME)
    }

    pub fn connect(&mut self, game: Sender<String>) {
        (self.game, self.connection) = (Some(game), self.connection + 1);
        (self.trouble, self.names, self.files, self.now, self.changed_at) = Default::default();
        self.send_breakpoints();
        self.list();
    }

    /// What has been seen stays until its agent is found again.
    pub fn disconnect(&mut self, reason: String) {
        (self.game, self.trouble, self.is_held) = (None, reason, false);
        self.listing = Listing { search: self.listing.search.clone(), ..Listing::default() };
        (self.asked, self.sent_breakpoints, self.reloads, self.outdated) = Default::default();
        self.hits.1.clear();
        self.watches.iter_mut().for_each(|it| (it.agent.id, it.feed) = (None, None));
        for breakpoint in &mut self.breakpoints {
            breakpoint.problem = None;
            breakpoint.agent.iter_mut().for_each(|agent| agent.id = None);
        }
    }

    pub fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    pub fn tell(&self, request: &Request) -> Result<(), String> {
        let sent = self.game.as_ref().and_then(|game| game.send(line(request)).ok());
        sent.ok_or_else(not_connected)
    }

    fn ask(&mut self, asked: Asked, request: impl FnOnce(u64) -> Request) {
        let id = self.new_number();
        if self.tell(&request(id)).is_ok() {
            self.asked.insert(id, asked);
        }
    }

    /// Gives a function that waits for the answer.
    pub fn call<F: FnOnce(u64) -> Request>(
        &mut self,
        request: F,
    ) -> impl FnOnce() -> Result<(), String> + use<F> {
        let (sender, answer) = mpsc::channel();
        self.ask(Asked::Caller(sender), request);
        move || match answer.recv_timeout(ANSWER_TIME) {
            Ok(answer) => answer,
            Err(mpsc::RecvTimeoutError::Timeout) => Err("the game does not answer".into()),
            Err(_) => Err(not_connected()),
        }
    }

    /// Call it a few times a second.
    pub fn keep_up(&mut self, has_pages: bool) {
        self.alone_since = (!has_pages).then(|| self.alone_since.unwrap_or_else(Instant::now));
        self.send_breakpoints();
        if self.is_unattended() && self.is_held {
            drop(self.tell(&Request::Resume));
        }
        if !self.is_listing()
            && self.listed_at.is_none_or(|at| at.elapsed() > LIST_TIME)
            && has_pages
        {
            self.list();
        }
    }

    /// The game makes one list at a time.
    fn is_listing(&self) -> bool {
        self.asked.values().any(|it| matches!(it, Asked::List { .. } | Asked::Entity(..)))
    }

    fn is_unattended(&self) -> bool {
        self.alone_since.is_some_and(|since| since.elapsed() > GRACE)
    }
}

fn not_connected() -> String {
    "no game is connected".into()
}

/// What the user asks for.
impl Session {
    pub fn list(&mut self) {
        let search = self.listing.search.clone();
        self.ask(Asked::List { is_search: true }, |id| Request::List { id, search });
    }

    /// Gives a function that waits for the entity of the game's agent with this name.
    pub fn find_entity(&mut self, name: &str) -> impl FnOnce() -> Option<Entity> + use<> {
        let ((sender, entity), search) = (mpsc::channel(), name.to_owned());
        self.ask(Asked::Entity(name.into(), sender), |id| Request::List { id, search });
        move || entity.recv_timeout(ANSWER_TIME).ok()
    }

    /// Gives the number of the agent's watch.
    pub fn watch(&mut self, agent: AgentId, is_automatic: bool) -> Result<u64, String> {
        if let Some(known) = self.watches.iter_mut().find(|it| it.agent.id == Some(agent)) {
            known.is_automatic &= is_automatic;
            return Ok(known.number);
        }
        if self.watches.len() == WATCH_LIMIT {
            let spare = self.watches.iter().find(|it| it.is_automatic).map(|it| it.number);
            self.unwatch(spare.ok_or(format!("at most {WATCH_LIMIT} agents can be watched"))?);
        }
        self.game.as_ref().ok_or_else(not_connected)?;
        let unlisted = Agent { name: self.names.of(agent), tree: String::new(), id: Some(agent) };
        let row = self.listing.agents.iter().find(|it| it.agent == agent);
        let (picked, number) = (row.map_or(unlisted, Agent::of), self.new_number());
        let record = SharedRecord::default();
        self.watches.push(Watch { number, agent: picked, record, feed: None, is_automatic });
        self.ask(Asked::Watch(number), |id| Request::Watch { id, agent });
        Ok(number)
    }

    pub fn unwatch(&mut self, number: u64) {
        let gone = self.watches.extract_if(.., |it| it.number == number).next();
        if let Some(agent) = gone.and_then(|it| it.agent.id) {
            drop(self.tell(&Request::Unwatch { agent }));
        }
    }

    pub fn watched(&self, number: u64) -> Result<&Watch, String> {
        let found = self.watches.iter().find(|it| it.number == number);
        found.ok_or_else(|| "that agent is no longer watched".into())
    }

    /// Gives the game the breakpoints, if they are not what it has.
    pub fn send_breakpoints(&mut self) {
        if self.is_connected() && self.for_game() != self.sent_breakpoints {
            drop(self.check_breakpoints());
        }
    }

    /// Gives the game the breakpoints, and a function that waits until it has checked them.
    pub fn check_breakpoints(&mut self) -> impl FnOnce() -> Result<(), String> + use<> {
        let breakpoints = self.for_game();
        self.sent_breakpoints.clone_from(&breakpoints);
        self.call(move |id| Request::Break { id, breakpoints })
    }

    fn for_game(&self) -> Vec<debug::Breakpoint> {
        let stated = |it: &Breakpoint| {
            let scope = match it.agent.as_ref().filter(|_| !it.is_for_all) {
                Some(agent) => Scope::Agent(agent.id?),
                None => Scope::Tree(it.tree.clone()),
            };
            Some(debug::Breakpoint { id: it.id, scope, trigger: it.cause.trigger() })
        };
        let active = self.breakpoints.iter().filter(|it| it.is_on && !self.is_unattended());
        active.filter_map(stated).collect()
    }

    pub fn reload(&mut self, tree: String, files: Result<Vec<(String, String)>, String>) {
        self.reloads.remove(&tree);
        match files {
            Ok(files) => {
                // A breakpoint must know the new text before the game runs it.
                self.send_breakpoints();
                self.outdated.remove(&tree);
                self.are_trees_current = false;
                self.ask(Asked::Reload(tree.clone()), |id| Request::Reload { id, tree, files });
            }
            Err(reason) => self.note_reload(tree, Reloaded::Refused(reason)),
        }
    }

    pub fn was_refused(&self, tree: &str) -> bool {
        matches!(self.reloads.get(tree), Some((_, Reloaded::Refused(_))))
    }

    fn note_reload(&mut self, tree: String, outcome: Reloaded) {
        let number = self.new_number();
        self.reloads.insert(tree, (number, outcome));
    }
}

/// What the game sends.
impl Session {
    /// Gives what is to be passed on to an agent's thread.
    pub fn take(&mut self, line: FromGame<'_>) -> Option<(SyncSender<News>, News)> {
        let (agent, news) = match line {
            FromGame::Trace(agent, line) => (agent, News::Line(line.into())),
            FromGame::Message(Message::Group { agent, tick, group, holders }) => {
                (agent, News::Group(tick, Group { number: group, holders }))
            }
            FromGame::Message(Message::Watching(row)) => {
                self.names.learn(&row);
                let watch = self.watches.iter_mut().find(|it| it.agent.id == Some(row.agent))?;
                watch.agent = Agent::of(&row);
                if watch.feed.is_none() {
                    watch.record = SharedRecord::default();
                    watch.feed = Some(watch.record.follow());
                }
                (row.agent, News::Trace)
            }
            FromGame::Message(message) => {
                self.hear(message);
                return None;
            }
        };
        Some((self.watches.iter().find(|it| it.agent.id == Some(agent))?.feed.clone()?, news))
    }

    fn hear(&mut self, message: Message) {
        match message {
            Message::Status { tick, ns, is_held } => {
                // The list's branches are those of the tick that is held.
                self.listed_at.take_if(|_| is_held);
                (self.now, self.is_held) = (Moment { tick, time: ns }, is_held);
                self.changed_at = Some(Instant::now());
                self.hits.1.retain(|_| is_held);
            }
            Message::Named(rows) => rows.iter().for_each(|row| self.names.learn(row)),
            Message::Hits(hits) => {
                let is_watched =
                    |hit: &&Hit| self.watches.iter().any(|it| it.agent.id == Some(hit.agent));
                if let Some(first) = hits.iter().find(is_watched).or(hits.first()) {
                    drop(self.watch(first.agent, true));
                }
                self.hits = (self.new_number(), hits);
            }
            Message::Listed { id, all, found, agents, trees } => {
                self.find_missing(&agents);
                let asked = self.asked.remove(&id);
                if let Some(Asked::Entity(name, caller)) = asked {
                    let found = agents.iter().find(|it| it.name == name && it.entity != Entity(0));
                    found.and_then(|it| caller.send(it.entity).ok());
                } else if let Some(Asked::List { is_search: true }) = asked {
                    self.to_find = if agents.len() < all { self.missing() } else { Vec::new() };
                    self.are_trees_current =
                        !self.asked.values().any(|it| matches!(it, Asked::Reload(_)));
                    // A breakpoint that fitted no tree may fit one that has just come.
                    let is_new =
                        |new: &TreeRow| !self.listing.trees.iter().any(|it| it.files == new.files);
                    if trees.iter().any(is_new)
                        && self.breakpoints.iter().any(|it| it.problem.is_some())
                    {
                        drop(self.check_breakpoints());
                    }
                    let search = self.listing.search.clone();
                    self.listing = Listing { search, all, found, agents, trees };
                    self.listed_at = Some(Instant::now());
                }
                if !self.is_listing()
                    && let Some(search) = self.to_find.pop()
                {
                    self.ask(Asked::List { is_search: false }, |id| Request::List { id, search });
                }
            }
            Message::Reloaded(report) => {
                self.note_reload(report.tree.clone(), Reloaded::Done(report));
                (self.are_trees_current, self.listed_at) = (false, None);
                drop(self.check_breakpoints());
            }
            Message::Checked { id, problems } => {
                for breakpoint in &mut self.breakpoints {
                    let found = problems.iter().find(|it| it.0 == breakpoint.id);
                    breakpoint.problem = found.map(|it| it.1.clone());
                }
                self.answer(id, Ok(()));
            }
            Message::Done { id } => self.answer(id, Ok(())),
            Message::Failed { id, reason } => self.answer(id, Err(reason)),
            // The next trace shows how long a gap is.
            _ => {}
        }
    }

    fn answer(&mut self, id: u64, answer: Result<(), String>) {
        match (self.asked.remove(&id), answer) {
            (Some(Asked::Caller(caller)), answer) => drop(caller.send(answer)),
            (Some(Asked::Reload(_)), Ok(())) => self.listed_at = None,
            (Some(Asked::Reload(tree)), Err(reason)) => {
                self.note_reload(tree, Reloaded::Refused(format!("the game refuses: {reason}")));
            }
            (Some(Asked::Watch(number)), Err(reason)) => {
                self.watched(number)
                    .iter()
                    .for_each(|it| it.record.lock().fault = Some(reason.clone()));
            }
            _ => {}
        }
    }

    fn missing(&self) -> Vec<String> {
        let of_breakpoints = self.breakpoints.iter().filter_map(|it| it.agent.as_ref());
        let all = self.watches.iter().map(|it| &it.agent).chain(of_breakpoints);
        let mut names: Vec<_> =
            all.filter(|it| it.id.is_none()).map(|it| it.name.clone()).collect();
        names.sort();
        names.dedup();
        names
    }

    fn find_missing(&mut self, rows: &[AgentRow]) {
        rows.iter().for_each(|row| self.names.learn(row));
        for agent in self.breakpoints.iter_mut().filter_map(|it| it.agent.as_mut()) {
            agent.find(rows, &[]);
        }
        self.send_breakpoints();
        for at in 0..self.watches.len() {
            let taken: Vec<_> = self.watches.iter().filter_map(|it| it.agent.id).collect();
            let Watch { number, agent, .. } = &mut self.watches[at];
            if let (true, &mut number, Some(agent)) = (agent.find(rows, &taken), number, agent.id) {
                self.ask(Asked::Watch(number), |id| Request::Watch { id, agent });
            }
        }
    }
}
