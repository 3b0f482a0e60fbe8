//! The page's files over HTTP, and its messages over a WebSocket.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{io, thread};

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use ronwood_tools::studio::{Inbox, Input, asset};
use tokio::sync::{mpsc, oneshot};

use super::access::Access;

/// Room for the largest file that can be edited, written as JSON.
const LONGEST_MESSAGE: usize = 128 << 20;
/// A page that is this many messages behind is dropped. It then connects again.
const MOST_UNSENT: usize = 1024;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
    connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// The viewer's page states the rest of its policy itself.
const VIEW_POLICY: &str = "frame-ancestors 'self'";
const REFUSAL: &str =
    "Open the address that `ronwood studio` has printed. It is new at each start.\n";

/// Serves on a thread of its own.
pub fn serve(listener: TcpListener, access: Access, inbox: Inbox) -> io::Result<()> {
    let router = Router::new()
        .route("/{token}", get(async |uri: Uri| Redirect::temporary(&format!("{}/", uri.path()))))
        .route("/{token}/", get(async || file("")))
        .route("/{token}/socket", get(socket))
        .route("/{token}/views/{number}", get(view))
        .route("/{token}/{*path}", get(async |Path((_, path)): Path<(String, String)>| file(&path)))
        .layer(middleware::from_fn_with_state(Arc::new(access), guard))
        .with_state(inbox);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // An event and the reply after it are two small writes, and the second must not wait.
    let listener =
        axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    Ok(())
}

async fn guard(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let mut response = match access.allows(request.uri().path(), request.headers()) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn file(path: &str) -> Response {
    match asset(path) {
        Some((media, text)) => ([(header::CONTENT_TYPE, media)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn view(State(inbox): State<Inbox>, Path((_, number)): Path<(String, u64)>) -> Response {
    let (sender, page) = oneshot::channel();
    let _ = inbox.send(Input::View(number, Box::new(|page| drop(sender.send(page)))));
    match page.await.ok().flatten() {
        Some(page) => {
            ([(header::CONTENT_SECURITY_POLICY, VIEW_POLICY)], Html(page)).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn socket(State(inbox): State<Inbox>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
    upgrade.on_upgrade(move |socket| relay(socket, inbox))
}

/// Carries one page's messages both ways, until either side lets go.
async fn relay(mut socket: WebSocket, inbox: Inbox) {
    static PAGES: AtomicU64 = AtomicU64::new(0);
    let page = PAGES.fetch_add(1, Ordering::Relaxed);
    let (sender, mut unsent) = mpsc::channel::<String>(MOST_UNSENT);
    let joined = Input::Joined(page, Box::new(move |text| sender.try_send(text).is_ok()));
    let mut is_open = inbox.send(joined).is_ok();
    while is_open {
        is_open = tokio::select! {
            text = unsent.recv() => match text {
                Some(text) => socket.send(Message::text(text)).await.is_ok(),
                None => false,
            },
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => inbox.send(Input::Message(page, text.as_str().into())).is_ok(),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => true,
                _ => false,
            },
        };
    }
    let _ = inbox.send(Input::Left(page));
}
