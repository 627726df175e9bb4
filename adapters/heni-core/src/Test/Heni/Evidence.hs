{-# LANGUAGE OverloadedStrings #-}

-- | The heni-v1 writer, for the authors of reporters.
module Test.Heni.Evidence
  ( TestId
  , testId
  , Outcome (..)
  , Replay (..)
  , Evidence
  , withEvidence
  , recordOutcome
  , recordSetupError
  , refuse
  ) where

import Control.Concurrent.MVar (MVar, modifyMVar_, newMVar, readMVar)
import Control.Monad (foldM, unless, when)
import Data.Aeson (Series, Value (Null), object, (.=))
import qualified Data.ByteString.Lazy as Bytes
import Data.List (intercalate)
import Data.Map.Strict (Map)
import qualified Data.Map.Strict as Map
import System.Directory (doesFileExist)
import System.Exit (ExitCode (..), exitWith)
import System.IO (BufferMode (LineBuffering), hPutStrLn, hSetBuffering, hSetEncoding, mkTextEncoding, stderr, stdout)
import Test.Heni.Attempt

type TestId = String

-- | Joins group and test names with @\/@, writing a literal @~@ as @~0@ and @\/@ as @~1@.
testId :: [String] -> TestId
testId = intercalate "/" . map (concatMap escape)
  where
    escape '~' = "~0"
    escape '/' = "~1"
    escape other = [other]

data Outcome
  = Passed
  | Failed
  | -- | A property failed, and this makes it fail again.
    Falsified Replay
  | -- | The framework's own time limit fired.
    TimedOut
  | Skipped
  | -- | A hook or resource of the test failed, for this reason.
    SetupFailed String

data Replay = Replay
  { replayedTest :: TestId
  , replayToken, replayGenerator :: String
  , replayCounterexample :: [String]
  }

-- | An evidence file that is being written. Threads may share it.
data Evidence = Evidence Attempt (MVar Tally)

-- | How many records of each kind the file holds.
type Tally = Map String Int

-- | Frames a run of the selected tests, which must record one outcome for each.
withEvidence :: Attempt -> String -> [TestId] -> (Evidence -> IO a) -> IO a
withEvidence attempt producerVersion selected run = do
  -- In the C locale, printing a name with an accent would end the run.
  encoding <- mkTextEncoding "UTF-8//TRANSLIT"
  mapM_ (`hSetEncoding` encoding) [stdout, stderr]
  -- The log of a hang or a crash should show how far the run came.
  hSetBuffering stdout LineBuffering
  taken <- doesFileExist (evidenceFile attempt)
  when taken $ refuse attempt "A second test run began in one attempt. Give each test suite a command of its own."
  let duplicates = Map.keys (Map.filter (> 1) (Map.fromListWith (+) [(name, 1 :: Int) | name <- selected]))
  unless (null duplicates) . refuse attempt $
    "Duplicate test IDs: " ++ intercalate ", " duplicates ++ ". Give these tests different names."
  state <- newMVar Map.empty
  let evidence = Evidence attempt state
  append evidence [("begin", "producerVersion" .= producerVersion <> "discoveredIds" .= Null <> "selectedIds" .= selected)]
  result <- run evidence
  tally <- readMVar state
  let count kinds = sum [Map.findWithDefault 0 kind tally | kind <- kinds]
      finished = count ["passed", "failed", "skipped", "setup-failed"]
  when (finished < length selected) . refuse attempt $
    concat ["The run stopped after ", show finished, " of ", show (length selected), " tests. Turn fail-fast off."]
  let counts =
        [ "discovered" .= Null
        , "selected" .= length selected
        , "executed" .= count ["started"]
        , "passed" .= count ["passed"]
        , "failed" .= count ["failed"]
        , "skipped" .= count ["skipped"]
        , "setupErrors" .= count ["setup-failed", "setup-error"]
        ]
  append evidence [("complete", "counts" .= object counts)]
  pure result

-- | @started@ is written with the outcome, since a test may skip itself while it runs.
recordOutcome :: Evidence -> TestId -> Outcome -> IO ()
recordOutcome evidence name outcome = append evidence $ case outcome of
  Passed -> [("started", test), ("passed", test)]
  Failed -> failure
  Falsified replay
    | replayedTest replay == name -> failure ++ [("replay", replayFields replay)]
    | otherwise -> setupFailure (concat ["heniProperty was given the ID ", replayedTest replay, ": change it to ", name])
  TimedOut -> [("started", test), ("failed", test <> "timedOut" .= True)]
  Skipped -> [("skipped", test)]
  SetupFailed message -> setupFailure message
  where
    test = "testId" .= name
    failure = [("started", test), ("failed", test)]
    setupFailure message = [("setup-failed", test <> "message" .= (message :: String))]
    replayFields replay =
      "replay" .= object ["token" .= replayToken replay, "generator" .= replayGenerator replay, "failures" .= [name]]
        <> "counterexample" .= replayCounterexample replay

-- | A setup or teardown failed that belongs to no one test.
recordSetupError :: Evidence -> String -> IO ()
recordSetupError evidence message = append evidence [("setup-error", "message" .= message)]

-- | Withdraws the attempt and exits.
refuse :: Attempt -> String -> IO a
refuse attempt message = do
  write attempt (-1) "invalidated" ("message" .= message)
  hPutStrLn stderr ("heni: " ++ message)
  exitWith (ExitFailure 2)

append :: Evidence -> [(String, Series)] -> IO ()
append (Evidence attempt state) records = modifyMVar_ state $ \before -> foldM step before records
  where
    step tally (kind, fields) = do
      write attempt (sum tally) kind fields
      pure $! Map.insertWith (+) kind 1 tally

write :: Attempt -> Int -> String -> Series -> IO ()
write attempt number kind fields =
  Bytes.appendFile (evidenceFile attempt) (encodeRecord attempt ("sequence" .= number <> "kind" .= kind <> fields))
