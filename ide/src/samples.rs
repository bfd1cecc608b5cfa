//! The programs of File > Samples, embedded from `ide/samples/`.

pub struct Sample {
    /// The file's name, which is also the name of a buffer that holds it.
    pub file: &'static str,
    pub title: &'static str,
    /// One line, of at most 50 characters.
    pub about: &'static str,
    pub source: &'static str,
}

macro_rules! samples {
    ($($file:literal $title:literal $about:literal)*) => {
        /// In the order of the menu: the easiest first.
        pub const SAMPLES: &[Sample] = &[$(Sample {
            file: $file,
            title: $title,
            about: $about,
            source: include_str!(concat!("../samples/", $file)),
        }),*];
    };
}

samples! {
    "tour.bas" "Tour" "A first program: colours, a question, a loop"
    "guess.bas" "Guess the number" "A loop and a decision"
    "calendar.bas" "Calendar" "This month, with functions and columns"
    "quiz.bas" "Quiz" "Questions in DATA, scores in a file"
    "report.bas" "Sales report" "Totals from a CSV file, with records"
    "sorting.bas" "Sorting" "Three methods, timed on the same numbers"
    "hanoi.bas" "Towers of Hanoi" "Recursion that you can watch"
    "maze.bas" "Maze" "Digs a maze and solves it by backtracking"
    "life.bas" "Life" "Cells that breed, drawn in half blocks"
    "snake.bas" "Snake" "An arrow-key game on the text screen"
    "plasma.bas" "Plasma" "256 colours, moved by the palette alone"
    "mandel.bas" "Mandelbrot" "A fractal to zoom into"
    "cube.bas" "Cube" "Three dimensions, with pages and WINDOW"
    "piano.bas" "Piano" "A keyboard to play, with PLAY"
    "bricks.bas" "Bricks" "A bat-and-ball game with sprites and sound"
    "calc.bas" "Calculator" "A parser for sums, with error handling"
    "lander.bas" "Lander" "A classic game with line numbers"
    "primes.bas" "Primes" "64-bit numbers in the basic64 dialect"
    "fountain.bas" "Fountain" "QB64: the mouse, and colours that blend"
    "tunnel.bas" "Tunnel" "QB64: every pixel of every frame, with _MEM"
    "meteors.bas" "Meteors" "QB64: a game with sprites and held keys"
}
