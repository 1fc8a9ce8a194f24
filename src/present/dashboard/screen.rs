//! Owns the terminal: enters raw mode, limits how much is sent, reads keys, and always restores the terminal.

use std::cell::Cell;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{QuitReason, Theme};

const FRAME_INTERVAL: Duration = Duration::from_millis(100);

/// The limit on output, for slow connections. A frame that responds to a key press is not delayed by this limit.
const MAX_BYTES_PER_SECOND: f64 = 24_000.0;

/// A limit on the size that a terminal may report. No real terminal is this large.
const MAX_AREA: Rect = Rect::new(0, 0, 1000, 500);

pub enum Input {
    Key(KeyCode),
    Quit(QuitReason),
    Nothing,
}

pub struct Screen {
    /// This is never dropped, because its `Drop` panics on a terminal that has hung up.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<CountingWriter>>>,
    theme: Theme,
    sent: Rc<Cell<usize>>,
    shown: Buffer,
    is_stale: bool,
    last_frame: Instant,
    /// How long after the last frame the next may come.
    frame_delay: Duration,
    interrupted: Arc<AtomicBool>,
    hung_up: Arc<AtomicBool>,
}

impl Screen {
    pub fn enter(theme: Theme) -> Result<Self> {
        let [interrupted, hung_up] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
        for (signal, flag) in [(SIGINT, &interrupted), (SIGTERM, &interrupted), (SIGHUP, &hung_up)] {
            signal_hook::flag::register(signal, flag.clone())?;
        }

        let previous_hook = std::panic::take_hook();
        let this_thread = std::thread::current().id();
        std::panic::set_hook(Box::new(move |panic| {
            // A panic on another thread, such as a replay's, must not restore the terminal. The dashboard keeps
            // running, and shows the failure itself.
            if std::thread::current().id() == this_thread {
                restore();
                previous_hook(panic);
            }
        }));

        let sent = Rc::default();
        let out = CountingWriter { frame: Vec::new(), theme, sent: Rc::clone(&sent) };
        let screen = Self {
            terminal: ManuallyDrop::new(Terminal::new(CrosstermBackend::new(out))?),
            shown: Buffer::empty(Rect::ZERO),
            is_stale: true,
            last_frame: Instant::now(),
            frame_delay: Duration::ZERO,
            theme,
            sent,
            interrupted,
            hung_up,
        };
        terminal::enable_raw_mode().context("cannot take over the terminal; try --plain")?;
        execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))?;
        Ok(screen)
    }

    /// Marks the screen as out of date, so that the next [`show`](Self::show) draws it.
    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Whether it is time for the next frame.
    pub fn is_due(&self) -> bool {
        self.last_frame.elapsed() >= self.frame_delay
    }

    /// Draws a frame if the screen is out of date. Nothing is sent if the frame is the same as the last one.
    pub fn show(&mut self, draw: impl FnOnce(Rect, &mut Buffer)) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }

        let Ok(size) = self.terminal.size() else { return };
        let mut buffer = Buffer::empty(Rect::from(size).intersection(MAX_AREA));
        draw(buffer.area, &mut buffer);
        self.theme.downgrade(&mut buffer);
        if buffer != self.shown {
            let copy = |frame: &mut ratatui::Frame| {
                for position in frame.area().intersection(buffer.area).positions() {
                    frame.buffer_mut()[position] = buffer[position].clone();
                }
            };
            // Drawing fails only if the terminal has hung up, which `input` will detect.
            _ = self.terminal.draw(copy);
            self.frame_delay =
                FRAME_INTERVAL.max(Duration::from_secs_f64(self.sent.take() as f64 / MAX_BYTES_PER_SECOND));
            self.shown = buffer;
            self.last_frame = Instant::now();
        }
    }

    /// Waits for a key or a signal, for at most one frame interval.
    pub fn input(&mut self) -> Input {
        let until_due = self.frame_delay.checked_sub(self.last_frame.elapsed()).unwrap_or(FRAME_INTERVAL);
        let wait = until_due.clamp(Duration::from_millis(2), FRAME_INTERVAL);
        let event = event::poll(wait).and_then(|is_ready| is_ready.then(event::read).transpose());
        // If SIGHUP is ignored, as under nohup, only a failing call on the terminal shows that it has gone.
        if self.hung_up.load(Relaxed) || rustix::termios::tcgetattr(io::stdin()).is_err() {
            return Input::Quit(QuitReason::HungUp);
        }
        if let Ok(Some(_)) = event {
            self.is_stale = true;
            self.frame_delay = self.frame_delay.min(FRAME_INTERVAL);
        }
        match event {
            _ if self.interrupted.load(Relaxed) => Input::Quit(QuitReason::Interrupt),
            Ok(Some(Event::Key(KeyEvent { code, modifiers, .. }))) => match code {
                _ if !modifiers.contains(KeyModifiers::CONTROL) => Input::Key(code),
                KeyCode::Char('c') => Input::Quit(QuitReason::Interrupt),
                _ => Input::Nothing,
            },
            Ok(_) => Input::Nothing,
            Err(_) => Input::Quit(QuitReason::HungUp),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            restore();
        }
    }
}

fn restore() {
    _ = terminal::disable_raw_mode();
    _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
}

/// Writes to standard output one frame at a time, and counts the bytes.
struct CountingWriter {
    frame: Vec<u8>,
    theme: Theme,
    sent: Rc<Cell<usize>>,
}

impl Write for CountingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.frame.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let frame = self
            .theme
            .convert_colour_codes(String::from_utf8_lossy(&std::mem::take(&mut self.frame)).into_owned());
        self.sent.update(|sent| sent + frame.len());
        io::stdout().write_all(frame.as_bytes()).and_then(|()| io::stdout().flush())
    }
}
